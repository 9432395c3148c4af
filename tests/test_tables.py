import csv
import io
import subprocess
from pathlib import Path

import pytest
from conftest import SYNTH, cli, records, write

UPPER = ("run", "--program", "upper", "--input", "name", "--output", "loud", "--csv")


def filled(data, *arguments):
    """Bytes in and out, so that line endings are seen."""
    Path("table.csv").write_bytes(data.encode())
    done = subprocess.run([*SYNTH, *(arguments or UPPER), "table.csv"], capture_output=True)
    return done.stdout.decode(), done.stderr.decode(), done.returncode


@pytest.mark.parametrize(
    "template",
    [
        "name,loud\nada,{}\n",
        "\ufeffname,loud\r\nada,{}\r\n",
        '\ufeff"name","loud"\r"ada",{}',
        'Staff list\n\nid;name;loud;note\n"007";ada;{};"a ""b"";\nc"\n;;;\n',
        "sep=|\nname|loud\nada|{}\nname|loud\nbo|kept\n",
        "loud\tname\n{}\tada\n\n",
        'name, note, loud\nada, "x, y", {}\n',
    ],
)
def test_nothing_changes_but_the_empty_cell(template):
    assert filled(template.format("")) == (template.format("ADA"), "", 0)


def test_a_missing_column_or_cell_is_added_and_quoted_as_needed():
    assert filled('name\n"a,""b"\n')[0] == 'name,loud\n"a,""b","A,""B"\n'
    assert filled("name,x,loud\nada\n")[0] == "name,x,loud\nada,,ADA\n"


def test_a_computed_formula_stays_text_unless_raw():
    table = "name,loud\n=a1,\n@b,\n+c(1),\n-5,\nx,=KEPT()\n"

    def column(text):
        return [row["loud"] for row in csv.DictReader(io.StringIO(text))]

    assert column(filled(table)[0]) == ["'=A1", "'@B", "'+C(1)", "-5", "=KEPT()"]
    assert column(filled(table, "run", "--raw", *UPPER[1:])[0]) == ["=A1", "@B", "+C(1)", "-5", "=KEPT()"]


def test_failed_rows_are_listed_and_kept():
    table = "name,loud\n12,\nx,\n3,,stray\n4,\n"
    text, errors, code = filled(table, "run", "--program", r"\s -> add 1 (toInt s)", *UPPER[3:])
    assert (text, code) == ("name,loud\n12,13\nx,\n3,,stray\n4,5\n", 1)
    assert "table.csv:3: the program failed: `x` is not an integer" in errors
    assert "table.csv:4: this row has 3 cells" in errors


def test_solve_learns_from_the_filled_rows_wherever_they_are():
    table = "id,mail,user\n1,zed@z.org,\n2,ada@x.org,ada\n3,grace@navy.mil,grace\n4,bo@y.se,bo\n"
    done = cli("solve", "--csv", "-", "--output", "user", stdin=table)
    assert done.stdout == table.replace("z.org,", "z.org,zed")
    assert not Path(".synth").exists()


def test_rows_that_no_example_resembles_are_pointed_out():
    table = "id,name,last\n1,Ada King,King\n2,Bo Lind,Lind\nx y,Émile Zola,\n"
    assert "unlike" not in cli("solve", "--csv", "-", "--output", "last", stdin=table).stderr
    table += "4,AL BELL,\n5,Jan van Eyck,\n6,Ida de Witt,\n"
    (result,) = records(cli("solve", "--csv", "-", "--output", "last", "--json", stdin=table))
    assert "in 3 rows, `name` is unlike" in result["warnings"][-1]
    assert "line 6 (`Jan van Eyck`)" in result["warnings"][-1]


def test_a_result_finds_its_columns_by_name_and_needs_only_those_it_reads():
    write("first.csv", "id,price,count,total\n9,3,4,12\n2,5,7,35\n4,11,6,66\n")
    write("total.json", cli("solve", "--csv", "first.csv", "--output", "total", "--json").stdout)
    assert filled("count,price\n10,25\n", "run", "total.json", "--csv")[0] == "count,price,total\n10,25,250\n"


def test_one_leading_zero_makes_a_column_text():
    table = "zip,area\n12345,123\n98765,987\n55501,555\n00742,\n"
    assert filled(table, "solve", "--output", "area", "--csv")[0].endswith("00742,007\n")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name,Loud\na,b\n", "table.csv:1: unknown column `loud`; did you mean `Loud`?"),
        ("name,loud\na,\n", "no cell of `loud` is filled in"),
        ("name,loud,loud\na,A,\n", "two columns are called `loud`"),
        ('name,loud\na,A\n"b,\nc,\n', "table.csv:3: bad CSV"),
        ("name,loud\nLee, Ann,ANN\n", "table.csv:2: this row has 3 cells"),
        ("", "empty"),
    ],
)
def test_a_bad_table_names_its_fault(table, message):
    text, errors, code = filled(table, "solve", "--output", "loud", "--csv")
    assert (text, code) == ("", 2)
    assert message in errors


def test_no_table_is_printed_without_a_program():
    text, errors, code = filled("name,loud\na,X\na,Y\nb,\n", "solve", "--output", "loud", "--csv")
    assert (text, code) == ("", 1)
    assert "(line 2)" in errors


def test_an_odd_cell_in_a_row_to_be_filled_spoils_only_that_row():
    table = "a,b,c\n1,9,9\n50,6,50\n10,30,30\n4,3,\nN/A,2,\n70,20,\n"
    text, errors, code = filled(table, "solve", "--output", "c", "--csv")
    assert (text.split()[4:], code) == (["4,3,4", "N/A,2,", "70,20,70"], 1)
    assert "table.csv:6: expected an integer" in errors


def test_a_filled_table_can_be_solved_again():
    first = filled(
        "n,phone\n555 01,+1 555 01\n72 9,+1 72 9\n888 3,\n", "solve", "--output", "phone", "--csv"
    )[0]
    assert filled(first + "34 6,\n", "solve", "--output", "phone", "--csv")[0].endswith(
        "'+1 888 3\n34 6,'+1 34 6\n"
    )


@pytest.mark.parametrize("heading", ["2023,2024", "Price $,Price €"])
def test_columns_with_like_names_get_their_own_variables(heading):
    write("t.csv", f"{heading},out\nab,c,c ab\nde,fg,fg de\nh,ijk,ijk h\n")
    table = ("--csv", "t.csv", "--output", "out")
    (result,) = records(cli("solve", *table, "--json"))
    (checked,) = records(cli("check", *table, "--program", result["program"], "--no-search", "--json"))
    assert checked["status"] == "solved"
