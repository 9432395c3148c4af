"""A folder of SyGuS problems with synth and with a peer, one at a time, at 10 s each, from start to exit.

    python benchmarks/sygus.py FOLDER PEER [PLOT.svg]

PEER is `cvc5`, which gets each file in version 2 syntax, or the path of another build's `synth`.
cvc5 checks each of synth's answers against the examples. An answer's size is its number of symbols.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import cvc5
from common import SYNTH, empty_folder, plot_solved

from synth.domains.smtlib.sexpressions import Expression, read_expressions

SECONDS = 10
RENAMED = {"str.to.int": "str.to_int", "int.to.str": "str.from_int"}


def modern(expression: Expression) -> str:
    if expression.atom is None:
        items = [modern(item) for item in expression.items]
        if expression.head == "synth-fun" and len(items) == 5:
            groups = expression.items[4].items
            items.insert(4, f"({' '.join(f'({g.items[0]} {modern(g.items[1])})' for g in groups)})")
        return f"({'_ ' * (expression.head == 'BitVec')}{' '.join(items)})"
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
    assert "define-fun" in done.stdout or not done.returncode or "Parser" not in done.stderr, done.stderr
    return read_expressions(done.stdout, "cvc5")[0].items[0] if "define-fun" in done.stdout else None


def with_synth(synth: str, path: Path) -> tuple[Expression | None, bool]:
    """The answer, and whether it is flagged as memorised."""
    command = [synth, "solve", path, "--json", "--jobs", "1", "--timeout", str(SECONDS)]
    result = json.loads(subprocess.run(command, capture_output=True).stdout)
    if not result["sygus"]:
        return None, False
    (answer,) = read_expressions(result["sygus"], "synth")
    return answer if answer.head == "define-fun" else answer.items[0], result["memorised"]


def is_confirmed(answer: Expression, commands: list[Expression]) -> bool:
    helpers = " ".join(modern(command) for command in commands if command.head == "define-fun")
    examples = " ".join(modern(command.items[1]) for command in commands if command.head == "constraint")
    question = f"(set-logic ALL) {helpers} {modern(answer)} (assert (not (and true {examples}))) (check-sat)"
    return ask_cvc5(question, False) == "unsat"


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


def main(folder: Path, peer: str, plot: Path | None) -> None:
    names = "synth", f"cvc5 {cvc5.__version__}" if peer == "cvc5" else "the other build"
    sizes, seconds, memorised = ({}, {}), ({}, {}), [0, 0]
    for path in (paths := sorted(folder.rglob("*.sl"))):
        commands = read_expressions(path.read_text(encoding="utf-8"), str(path))
        for side, solver in enumerate((SYNTH, peer)):
            began = time.perf_counter()
            answer, is_flagged = (with_cvc5(commands), 0) if solver == "cvc5" else with_synth(solver, path)
            seconds[side][path] = time.perf_counter() - began
            if answer is not None:
                assert side or is_confirmed(answer, commands), path
                sizes[side][path] = size(answer.items[4])
                memorised[side] += is_flagged
        print(path.stem, *(each.get(path) for each in sizes), file=sys.stderr, flush=True)
    both, curves = sizes[0].keys() & sizes[1].keys(), {}
    for name, own, times, flagged in zip(names, sizes, seconds, memorised, strict=True):
        print(
            f"{name}: {len(own)} of {len(paths)}, {flagged} flagged as memorised, "
            f"in {sum(times.values()):.0f} s; median size {median(own.values() or [0])}; "
            f"{sum(map(own.get, both))} symbols in the {len(both)} in common"
        )
        curves[name] = [times[path] for path in own], len(paths)
    if plot is not None:
        plot_solved(plot, "SyGuS strings: start to exit, on one core", curves, SECONDS)


if __name__ == "__main__":
    if len(sys.argv) == 1:
        print(ask_cvc5(sys.stdin.read(), sygus=True))
    else:
        peer = sys.argv[2] if sys.argv[2] == "cvc5" else str(Path(sys.argv[2]).absolute())
        folder, plot = Path(sys.argv[1]).resolve(), Path(sys.argv[3]).resolve() if sys.argv[3:] else None
        with empty_folder():
            main(folder, peer, plot)
