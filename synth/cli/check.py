"""`synth check`."""

from functools import partial
from textwrap import indent
from typing import Any

import click

from synth.cli import options, search_options
from synth.cli.progress import LiveProgress
from synth.cli.report import status_span
from synth.cli.terminal import BAD_INPUT, DONE, UNSOLVED, complain, note, say
from synth.formats.json_text import json_line
from synth.formats.sources import read_tasks, source_name
from synth.language.cost import CostModel
from synth.language.errors import Place, SynthError, located, plural
from synth.language.grammar import Grammar
from synth.language.task import Task
from synth.language.terms import Term
from synth.solving.batch import BadTask
from synth.solving.catalog import Catalog, GrammarChoice, label
from synth.solving.examiner import Examiner
from synth.solving.solve import solve_task
from synth.solving.strategy import Settings

CODES = {"valid": DONE, "solved": DONE, "error": BAD_INPUT}


@click.command(
    epilog=options.examples(
        "synth check tasks/graphs",
        "synth check tasks/ising.yaml --program 'S B map (foldr unionC null)'",
    )
)
@click.argument("sources", metavar="[TASKS]...", nargs=-1)
@click.option("--program", metavar="TEXT", help="Also try this program on the examples and tests.")
@click.option("--no-search", is_flag=True, help="With --program: do not search, to say why it was not found.")
@options.grammar
@options.plugins
@search_options.search_settings
@search_options.guidance
@options.table_options
@options.as_json
def check(
    sources: tuple[str, ...],
    program: str | None,
    no_search: bool,
    grammar: str | None,
    plugins: tuple[str, ...],
    settings: Settings,
    table: str | None,
    column: str | None,
    inputs: tuple[str, ...],
    raw: bool,
    as_json: bool,
) -> int:
    """Validate tasks, or say why a program fails them or was not found.

    The status is valid, contradictory or error. With --program it is solved, overfit or wrong, with
    the first example that fails. If none does, the task is searched, and the program's length in bits
    is set beside what search reached.
    """
    choice = GrammarChoice(Catalog(plugins), grammar)
    options.check_tasks_or_table(sources, table, column, inputs, raw)
    if raw:
        note("warning: --raw does nothing here, since `check` writes no table")
    code, tasks = DONE, read_tasks(sources, choice.about_graphs)
    if table is not None and column is not None:
        from synth.cli.tables import table_tasks

        (way, _, program), *_ = table_tasks(
            table, inputs, column, choice, program, settings, source_name(table)
        )
        tasks = iter([way.task])
    for task in tasks:
        try:
            if isinstance(task, BadTask):
                raise task.error
            finding = _examine(*choice.settle(task), program, None if no_search else settings)
        except SynthError as error:
            complain(str(error))
            finding = {"name": task.name, "status": "error", "message": str(error)}
        if as_json:
            say(json_line(finding))
        elif finding["status"] != "error":
            _print(finding)
        code = max(code, CODES.get(finding["status"], UNSOLVED))
    return code


def _examine(task: Task, grammar: Grammar, text: str | None, settings: Settings | None) -> dict[str, Any]:
    examiner = Examiner.plain(task, grammar)
    contradiction, _ = examiner.contradiction()
    finding: dict[str, Any] = {
        "name": task.name,
        "status": "valid",
        "type": str(task.type),
        "grammar": label(grammar),
    }
    finding |= {
        "directed": task.directed,
        "examples": len(task.examples),
        "tests": len(task.tests),
        "message": None,
    }
    if text is not None:
        with located(Place("--program")):
            program = grammar.read_program(text, task.type)
        examples, tests = examiner.credits(program, task.examples), examiner.credits(program, task.tests)
        bits = round(CostModel(grammar, task.examples).bits(program, task.type), 3)
        finding |= {
            "status": "solved",
            "passed": examples.count(1),
            "tests_passed": tests.count(1),
            "bits": bits,
        }
        if min(examples) < 1:
            finding |= {
                "status": "wrong",
                "message": examiner.first_fault(program, task.examples, examples, "example"),
            }
        elif min(tests, default=1) < 1:
            finding |= {
                "status": "overfit",
                "message": examiner.first_fault(program, task.tests, tests, "test"),
            }
        if settings is not None and min(examples) == 1:
            finding |= _beside_search(program, examiner, settings)
    return finding | ({"status": "contradictory", "message": contradiction} if contradiction else {})


def _beside_search(program: Term, examiner: Examiner, settings: Settings) -> dict[str, Any]:
    from synth.solving.diagnosis import diagnose

    with LiveProgress() as progress:
        result = solve_task(examiner.task, examiner.grammar, settings, partial(progress.update, 0))
    search = {
        key: getattr(result, key) for key in ("status", "program", "bits", "bits_reached", "candidates")
    }
    return {"search": search | {"message": "\n".join(diagnose(program, examiner, result, settings.seed))}}


def _print(finding: dict[str, Any]) -> None:
    status = finding["status"]
    say((finding["name"], "bold"), ": ", (status, "bold green") if status == "valid" else status_span(status))
    for message in filter(None, (finding["message"], finding.get("search", {}).get("message"))):
        say(indent(message, "  "))
    counts = [plural(finding["examples"], "example"), plural(finding["tests"], "test")]
    if "bits" in finding:
        counts = [f"{finding['passed']} of {counts[0]}", f"{finding['tests_passed']} of {counts[1]}"]
        counts.append(f"{finding['bits']:.1f} bits")
    say((f"  {finding['type']}{', directed' * finding['directed']}, grammar {finding['grammar']}", "dim"))
    say((f"  {', '.join(counts)}", "dim"))
