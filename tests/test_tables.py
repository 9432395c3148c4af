import csv
import io
import json
import subprocess
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner
from conftest import SYNTH, cli, records, write

from synth.cli import tables
from synth.cli.solve import solve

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
        'name,"first\nletter",loud,note\nada,,{},\n',
        '"the\r\nname,loud",name,loud\r\n,ada,{}\r\n',
        "NAME,LOUD\nada,{}\n",
        "name,Loud,loud\nada,,{}\n",
        "Name,Staff list\nid,name,loud\n1,ada,{}\n2,bo,BO\n",
        "size, cm;name;loud\n1,5;ada;{}\n",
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
    assert "in front of 3 cells, first on line 2" in filled(table)[1]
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
        ("name,Lout\na,b\n", "table.csv:1: unknown column `loud`; did you mean `Lout`?"),
        ("name,Loud,LOUD\na,A,\n", "two columns are called `loud`"),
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


def test_a_wrapped_heading_is_named_with_a_space():
    table = 'name,"first\nletter",up,note\nada,a,ADA,\nbo,b,BO,\ncy,,,\n'
    assert filled(table, "solve", "--output", "up", "--csv")[0].endswith("cy,,CY,\n")
    assert filled(table, "solve", "--output", "first letter", "--csv")[0].endswith("cy,c,,\n")


@pytest.mark.parametrize("command", [UPPER, ("solve", "--output", "loud", "--csv")])
def test_a_table_is_filled_in_place_and_any_other_file_is_kept(command):
    table, whole = write("t.csv", "name,loud\nada,ADA\nbo,BO\ncy,\n"), "name,loud\nada,ADA\nbo,BO\ncy,CY\n"
    other = write("other.csv", "precious")
    assert "now in other.csv.bak" in cli(*command, table, "-o", other).stderr
    table.chmod(0o600)
    done = cli(*command, table, "-o", table)
    assert (done.stdout, done.returncode) == ("", 0)
    assert (table.read_text(), other.read_text(), table.stat().st_mode & 0o777) == (whole, whole, 0o600)
    kept = {file.name: file.read_text() for file in Path().glob("*.bak")}
    assert kept == {"other.csv.bak": "precious", "t.csv.bak": "name,loud\nada,ADA\nbo,BO\ncy,\n"}
    assert Path("t.csv.bak").stat().st_mode & 0o777 == 0o600


def test_a_price_is_right_or_left_empty():
    examples = "price,amount\n$12.50,12.50\nUSD 431.11,431.11\n $7.05 ,7.05\n88.00 USD,88.00\n"
    wanted = {"$6,410.10": "6410.10", "-$5.20": "-5.20", "$.99": "0.99", "428.3": "428.30", "$3.25": "3.25"}
    wanted |= {"$1.5k": "", "431.11 CR": "", "99¢": "", "5%": ""}

    def amounts(more):
        rows = "".join(f'"{price}",\n' for price in wanted)
        done = cli("solve", "--output", "amount", "--csv", write("t.csv", examples + more + rows))
        return dict(list(csv.reader(done.stdout.splitlines()))[-len(wanted) :])

    first = amounts("")
    assert [first[price] for price in list(wanted)[:6]] == ["", "", "", "", "3.25", ""]
    assert amounts('"$1,200.5",1200.50\n') == wanted


def test_a_new_unit_is_doubted_though_each_example_is_part_of_its_output():
    examples = "price,amount\n3,3.00\n12.5,12.50\n7.25,7.25\n140,140.00\n"
    done = cli("solve", "--output", "amount", "--csv", write("t.csv", examples + "8,\n1.5k,\n99¢,\n"))
    assert (done.stdout, done.returncode) == (examples + "8,8.00\n1.5k,\n99¢,\n", 1)


def test_a_cell_that_says_more_than_a_date_is_left_empty():
    examples = (
        '3 March 2021,2021-03-03\n"July 14, 1999",1999-07-14\n2020/12/25,2020-12-25\n9 Feb 2018,2018-02-09\n'
    )
    wanted = {"3-5 March 2023": "", "before 5 May 2023": "", "5 May 2023 or 6 May": ""}
    wanted |= {
        "Friday, 5 May 2023": "2023-05-05",
        "17 Jun 2011": "2011-06-17",
        "2011-06-17 at 10:30": "2011-06-17",
    }
    table = write("t.csv", "when,day\n" + examples + "".join(f'"{cell}",\n' for cell in wanted))
    done = cli("solve", "--output", "day", "--csv", table)
    assert dict(list(csv.reader(done.stdout.splitlines()))[5:]) == wanted


def test_a_new_unit_is_doubted_though_each_example_has_its_own():
    table = 'price,amount\n"USD 1,200.5",1200.50\n"EUR 3,431.1",3431.10\n7 GBP,7.00\n1.5k,\n4 CR,\nEUR 2,\n'
    done = cli("solve", "--output", "amount", "--csv", write("t.csv", table))
    assert done.stdout.splitlines()[-3:] == ["1.5k,", "4 CR,", "EUR 2,2.00"]


@pytest.mark.parametrize(("other", "in_yen"), [("9 USD,9.00", ""), ("€9,9.00", "1200.00")])
def test_a_symbol_beside_a_price_is_read_or_doubted(other, in_yen):
    examples = f'price,amount\n"$1,200.5",1200.50\n"USD 3,431.1",3431.10\n$ 7,7.00\n{other}\n'
    wanted = {"\u2013$3": "-3.00", "\u2212$3": "-3.00", "+$3": "3.00", "¥1200": in_yen}
    wanted |= dict.fromkeys(["<$5", "$5+", "~$5", "±$5", "5¢"], "")
    done = cli("solve", "--output", "amount", "--csv", write("t.csv", examples + ",\n".join([*wanted, ""])))
    assert dict(list(csv.reader(done.stdout.splitlines()))[5:]) == wanted


def test_day_and_month_are_not_guessed_where_no_example_has_a_date_in_digits():
    examples = 'date,iso\n"Mar 14, 2021",2021-03-14\n2020-07-19,2020-07-19\n5 May 2022,2022-05-05\n'
    examples += '"Dec 2, 2019",2019-12-02\n'
    rows, wanted = "11/05/2024,\n05/05/2024,\n1 June 2001,\n", ["", "2024-05-05", "2001-06-01"]
    command = "solve", "--output", "iso", "--csv"

    def filled(*arguments):
        return [row[1] for row in csv.reader(cli(*arguments).stdout.splitlines())][-3:]

    assert filled(*command, write("t.csv", examples + rows)) == wanted
    assert records(cli(*command, "t.csv", "--json"))[0]["question"]["outputs"] == ["2024-11-05", "2024-05-11"]
    result = write("r.json", cli(*command, write("u.csv", examples + "9 May 1999,\n"), "--json").stdout)
    assert filled("run", result, "--csv", write("v.csv", "date,iso\n" + rows)) == wanted
    settled = write("w.csv", examples + "13/04/2020,2020-04-13\n" + rows)
    assert filled(*command, settled) == ["2024-05-11", *wanted[1:]]


def test_one_odd_example_is_not_spread_by_way_of_another_unfinished_column():
    days = [date(2019, 1, 13) + timedelta(days=97 * n) for n in range(14)]
    spelled = [day.strftime(("%d/%m/%Y", "%d %B %Y", "%Y-%m-%d")[n % 3]) for n, day in enumerate(days)]
    rows = [
        f"{spelled[n]},{days[n]},{1837.31 * (n + 1):.2f}" if n < 8 else f"{spelled[n]},," for n in range(14)
    ]
    table = write("t.csv", "\n".join(["date,iso,amount", *rows, "31/02/2021,N/A,\n"]))
    done = cli("solve", "--output", "iso", "--csv", table, "--min-confidence", 0.1)
    filled = list(csv.reader(done.stdout.splitlines()))
    assert all(row[1] in ("", str(day)) for row, day in zip(filled[1:-1], days, strict=True))


def test_a_special_case_does_not_bend_the_other_rows():
    prices = ["$8,029.15", "158.91 USD", "USD 14,625.81", "54.86", "$15.86", "77.17 USD", "USD 6,119.20"]
    rows = "".join(f'"{price}",{price.strip("$USD ").replace(",", "")}\n' for price in prices)
    table = write("t.csv", f'price,amount\n{rows}99\xa2,0.99\n$5,\n$12.5,\n"1,299",\n')
    amounts = [
        row[1] for row in csv.reader(cli("solve", "--output", "amount", "--csv", table).stdout.splitlines())
    ]
    assert all(
        cell in ("", right) for cell, right in zip(amounts[9:], ("5.00", "12.50", "1299.00"), strict=True)
    )


def test_a_range_of_dates_is_not_read_as_its_first():
    table = "day,iso\n25/02/2023,2023-02-25\n3 May 2021,2021-05-03\n2020-01-19,2020-01-19\n"
    done = cli(
        "solve", "--output", "iso", "--csv", write("t.csv", table + "4 May 2023,\n21/02/2023 - 29/03/2023,\n")
    )
    assert done.stdout.splitlines()[-2:] == ["4 May 2023,2023-05-04", "21/02/2023 - 29/03/2023,"]


def test_only_the_first_rows_that_fail_are_explained():
    table = write("t.csv", "n,out\n" + "x,\n" * 300)
    done = cli("run", "--program", "\\s -> toInt s", "--input", "n", "--output", "out", "--csv", table)
    assert "lines 22-301" in done.stderr
    assert "300 rows could not" in done.stderr
    assert len(done.stderr.splitlines()) == 22


def test_a_table_of_one_column_is_told_to_add_one():
    done = cli("solve", "--output", "date", "--csv", write("t.csv", "date\n2020-01-02\n"))
    assert (done.returncode, "`date` is the only column" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("text", "command", "cause"),
    [
        ("name,loud\na,X\na,Y\nb,\n", ("solve", "--output", "loud", "--csv"), "contradictory"),
        ("name,loud\n" + "a,\n" * 9000 + '"b,\n', UPPER, "t.csv:9002: bad CSV"),
        ("name,loud\na,\nµ,\n", (*UPPER[:-1], "--encoding", "cp1252", "--csv"), "t.csv:3: the new cell has"),
    ],
    ids=["unsolved", "bad row", "bad cell"],
)
def test_nothing_is_written_unless_all_is(text, command, cause):
    Path("t.csv").write_bytes(data := text.encode("cp1252"))
    for target in ("t.csv", "new.csv"):
        assert cause in cli(*command, "t.csv", "-o", target).stderr
    assert [(path.name, path.read_bytes()) for path in Path().iterdir() if path.is_file()] == [
        ("t.csv", data)
    ]


@pytest.mark.parametrize(
    ("command", "mode"),
    [
        ((*UPPER, "t.csv"), "ab"),
        ((*UPPER, "-"), "ab"),
        (("run", "--program", "upper", "--each", "t.csv"), "ab"),
        (("run", "--program", "upper", "--each", "-"), "ab"),
        (("discover", "t.csv"), "ab"),
        (("solve", "--output", "loud", "--csv", "t.csv"), "wb"),
    ],
)
def test_output_onto_the_file_being_read_is_refused(command, mode):
    table = write("t.csv", "name,loud\nada,\n")
    with table.open(mode) as output, table.open("rb") as given:
        done = subprocess.run(
            [*SYNTH, *command], stdin=given, stdout=output, stderr=subprocess.PIPE, timeout=60
        )
    assert (done.returncode, table.read_text()) == (2, "name,loud\nada,\n" * (mode == "ab"))
    assert b"the very file that is being read" in done.stderr
    assert (b"the shell empties" in done.stderr) == (mode == "wb")


@pytest.mark.parametrize(
    ("name", "saved", "mark"),
    [
        ("cp1252", "cp1252", ""),
        ("utf-16", "utf-16-le", "\ufeff"),
        ("UTF16", "utf-16-be", "\ufeff"),
        ("utf-16-le", "utf-16-le", ""),
        ("utf-8-sig", "utf-8", ""),
        ("utf-8-sig", "utf-8", "\ufeff"),
    ],
)
def test_a_table_keeps_its_encoding(name, saved, mark):
    template = mark + "name\tloud\r\nada\tADA\r\nbo\tBO\r\némile\t{}\r\n"
    Path("t.csv").write_bytes(template.format("").encode(saved))
    table = ("--csv", "t.csv", "--output", "loud")
    if not name.startswith("utf-8"):
        assert "this is not UTF-8 text" in cli("check", *table).stderr
    assert cli("solve", *table, "--encoding", name, "-o", "t.csv").returncode == 0
    assert Path("t.csv").read_bytes() == template.format("ÉMILE").encode(saved)


def test_a_wrong_or_unknown_encoding_is_named():
    table = ("check", "--csv", write("t.csv", "name,loud\na,A\n"), "--output", "loud", "--encoding")
    assert "t.csv: this is not utf-16 text" in cli(*table, "utf-16").stderr
    assert "`base64` is not an encoding" in cli(*table, "base64").stderr


STAFF = """name,ssn,first
Ada King,qz-7310-xv,{}
Grace Lind,qz-8422-xv,{}
Bo Park,qz-9533-xv,{}
Emmy Zola,qz-6644-xv,{}
Jan van Eyck,qz-5755-xv,
"""


@pytest.mark.parametrize(
    ("outputs", "options", "kept"),
    [
        ("Ada Grace Bo Emmy", (), ["name"]),
        ("Ada Grace Bo Emmy", ("--top", 5), ["name"]),
        ("Ada Grace Bo Emmy", ("--notation", "combinators"), ["name"]),
        ("Ada Grace Bo slip", ("--allow-errors", 1), ["name"]),
        ("Ada Grace Bo slip", ("--budget", 300), ["name"]),
        ("same same same same", ("--top", 3), []),
        ("QZ-7310-XV w u pp", ("--sketch", "upper ?", "--budget", 3000), []),
    ],
)
def test_no_cell_of_an_unused_column_is_kept_or_shown(outputs, options, kept):
    table = write("hr.csv", STAFF.format(*outputs.split()))
    done = cli("solve", "--csv", table, "--output", "first", "--json", *options)
    everything = done.stdout + done.stderr + "".join(p.read_text() for p in Path(".synth").rglob("*.json"))
    assert not [part for part in ("qz", "xv", "-8422", "-5755") if part in everything]
    (result,) = records(done)
    assert result["columns"]["inputs"] == kept
    if result["status"] == "solved":
        again = cli("run", write("r.json", done.stdout), "--csv", table, "--min-confidence", 0).stdout
        assert again.endswith(",Jan\n" if kept else ",same\n")


def test_check_shows_only_the_cells_that_a_program_reads():
    table = write("hr.csv", STAFF.format("Ada", "Grace", "Bo", "Emmy"))
    done = cli("check", "--csv", table, "--output", "first", "--program", "left 3 name")
    assert 'example 2 (line 3), on "Grace Lind": expected "Grace", got "Gra"' in done.stdout


def test_a_constant_from_an_unused_column_is_found_again(monkeypatch):
    write("t.csv", "name,team,out\nada,Qzxv,adaQZXV\ngrace,Qzxv,graceQZXV\n")
    search, luck = tables.solve_best_of, [r'\name _ -> cat name (upper "Qzxv")']

    def unlucky_at_first(problems, report):
        ((task, grammar, settings),) = problems
        return search([(task, grammar, replace(settings, sketch=luck.pop()))] if luck else problems, report)

    monkeypatch.setattr(tables, "solve_best_of", unlucky_at_first)
    done = CliRunner().invoke(solve, ["--csv", "t.csv", "--output", "out", "--json"])
    assert json.loads(done.stdout)["status"] == "solved"
    assert "Qzxv" not in done.output


def test_a_result_that_has_every_column_still_runs_and_exports():
    columns = {"inputs": ["id", "name"], "output": "loud"}
    old = {"format": 1, "name": "t", "status": "solved", "type": "str -> str -> str", "grammar": "text"}
    write("r.json", json.dumps(old | {"program": r"\_ name -> upper name", "columns": columns}))
    assert filled("name\nada\n", "run", "r.json", "--csv")[0] == "name,loud\nada,ADA\n"
    assert "def solve(name: str) -> str:" in cli("export", "r.json").stdout


def test_no_wording_of_the_search_can_carry_an_unused_cell(monkeypatch):
    search = tables.solve_best_of

    def talkative(problems, report):
        at, result = search(problems, report)
        return at, replace(result, message="see qz-7310-xv", warnings=("mind qz-8422-xv",))

    monkeypatch.setattr(tables, "solve_best_of", talkative)
    for outputs, status in (("Ada Grace Bo Emmy", "solved"), ("j w u pp", "budget")):
        write("hr.csv", STAFF.format(*outputs.split()))
        budget = "300" if status == "budget" else "100k"
        done = CliRunner().invoke(
            solve, ["--csv", "hr.csv", "--output", "first", "--json", "--budget", budget]
        )
        assert (json.loads(done.stdout)["status"], "qz" in done.output) == (status, False)


PEOPLE = """name,ssn,first,last
Ada Lovelace,123-45-6789,Ada,Lovelace
Alan Turing,987-65-4321,Alan,Turing
Grace Hopper,111-22-3333,{},Hopper
Emmy Noether,555-11-2222,,
"""


@pytest.mark.parametrize("is_released", [False, True])
@pytest.mark.parametrize("budget", ["100k", "1"])
def test_a_corrected_table_replaces_the_record_of_that_column(is_released, budget):
    command, folder = ("solve", "--csv", "hr.csv", "--output"), Path(".synth/results")
    write("hr.csv", PEOPLE.format("Amazing"))
    cli(*command, "first", "--input", "name", "--input", "ssn", "--budget", "100k")
    (stale,) = folder.glob("*.json")
    if is_released:
        record = json.loads(stale.read_text())
        del record["source"]
        stale.unlink()
        write(folder / f"{'0' * 24}.json", json.dumps(record))
    cli(*command, "last", "--budget", "100k")
    write("hr.csv", PEOPLE.format("Grace"))
    cli(*command, "first", "--budget", budget)
    kept = "".join(path.read_text() for path in folder.glob("*.json"))
    assert ("Amazing" in kept, "6789" in kept, '"output": "last"' in kept) == (False, False, True)
