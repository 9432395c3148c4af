"""The SyGuS string tasks with synth and with cvc5, one at a time, at 10 s each.

    python benchmarks/sygus.py DATA/strings/sygus [PLOT.svg]

cvc5 gets each file in version 2 syntax. It also checks each of synth's answers against the examples.
An answer's size is its number of symbols.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

import cvc5
from common import SYNTH, empty_folder, plot_solved

from synth.domains.smtlib.sexpressions import Expression, read_expressions

SECONDS = 10
RENAMED = {"str.to.int": "str.to_int", "int.to.str": "str.from_int"}


def modern(expression: Expression) -> str:
    if expression.atom is None:
        items = [modern(item) for item in expression.items]
        if expression.head == "synth-fun" and len(items) == 5:
            declared = " ".join(f"({group.items[0]} {group.items[1]})" for group in expression.items[4].items)
            items.insert(4, f"({declared})")
        return f"({' '.join(items)})"
    is_negative = expression.atom[0] == "-" and expression.atom[1:].isdigit()
    return f"(- {expression.atom[1:]})" if is_negative else RENAMED.get(expression.atom, expression.atom)


def ask_cvc5(text: str, sygus: bool) -> str:
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("sygus", str(sygus).lower())
    solver.setOption("incremental", "false")
    parser, replies = cvc5.InputParser(solver), []
    language = cvc5.InputLanguage.SYGUS_2_1 if sygus else cvc5.InputLanguage.SMT_LIB_2_6
    parser.setStringInput(language, text, "problem")
    while not (command := parser.nextCommand()).isNull():
        replies.append(command.invoke(solver, parser.getSymbolManager()))
    return "".join(replies).strip()


def with_cvc5(commands: list[Expression]) -> Expression | None:
    try:
        text = "\n".join(map(modern, commands))
        done = subprocess.run(
            [sys.executable, __file__], input=text, capture_output=True, text=True, timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        return None
    return read_expressions(done.stdout, "cvc5")[0].items[0] if "define-fun" in done.stdout else None


def is_confirmed(answer: Expression, commands: list[Expression]) -> bool:
    examples = " ".join(modern(command.items[1]) for command in commands if command.head == "constraint")
    return (
        ask_cvc5(f"(set-logic ALL) {modern(answer)} (assert (not (and true {examples}))) (check-sat)", False)
        == "unsat"
    )


def size(term: Expression, shared: dict[str, int] | None = None) -> int:
    shared = shared or {}
    if term.head == "let":
        return size(
            term.items[2], shared | {pair.head: size(pair.items[1], shared) for pair in term.items[1].items}
        )
    is_negative = term.head == "-" and len(term.items) == 2 and (term.items[1].atom or "").isdigit()
    return (
        shared.get(term.atom, 1)
        if term.atom or is_negative
        else sum(size(item, shared) for item in term.items)
    )


def main(folder: Path, plot: Path | None = None) -> None:
    our_times, their_times = [], []
    ours, theirs, memorised, seconds = {}, {}, 0, [0.0, 0.0]
    for path in (paths := sorted(folder.rglob("*.sl"))):
        commands, began = read_expressions(path.read_text(encoding="utf-8"), str(path)), time.perf_counter()
        command = [SYNTH, "solve", path, "--json", "--jobs", "1", "--timeout", str(SECONDS)]
        result = json.loads(subprocess.run(command, capture_output=True).stdout)
        middle = time.perf_counter()
        if (answer := with_cvc5(commands)) is not None:
            theirs[path] = size(answer.items[4])
            their_times.append(time.perf_counter() - middle)
        seconds = [seconds[0] + middle - began, seconds[1] + time.perf_counter() - middle]
        if result["sygus"]:
            (answer,) = read_expressions(result["sygus"], "synth")
            answer = answer if answer.head == "define-fun" else answer.items[0]
            assert is_confirmed(answer, commands), path
            our_times.append(middle - began)
            ours[path], memorised = size(answer.items[4]), memorised + result["memorised"]
        print(path.stem, result["status"], ours.get(path), theirs.get(path), file=sys.stderr, flush=True)
    both = ours.keys() & theirs.keys()
    print(f"synth: {len(ours)} of {len(paths)}, {memorised} of them memorised, in {seconds[0]:.0f} s")
    print(f"cvc5 {cvc5.__version__}: {len(theirs)} of {len(paths)} in {seconds[1]:.0f} s")
    print(f"sizes on the {len(both)} in common: {sum(map(ours.get, both))} and {sum(map(theirs.get, both))}")
    if plot is not None:
        curves = {"synth": (our_times, len(paths)), f"cvc5 {cvc5.__version__}": (their_times, len(paths))}
        plot_solved(plot, "SyGuS strings: start to exit, on one core", curves, SECONDS)


if __name__ == "__main__":
    if len(sys.argv) == 1:
        print(ask_cvc5(sys.stdin.read(), sygus=True))
    else:
        given = [Path(argument).resolve() for argument in sys.argv[1:]]
        with empty_folder():
            main(*given)
