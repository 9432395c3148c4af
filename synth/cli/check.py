"""`synth check`."""

from functools import partial
from textwrap import indent
from typing import Any

import click

from synth.base.errors import SynthError, plural
from synth.base.json_text import json_line
from synth.cli import options, search_options, table_options
from synth.cli.progress import LiveProgress
from synth.cli.report import status_span
from synth.cli.terminal import BAD_INPUT, DONE, UNSOLVED, complain, say
from synth.domains.builtin import USUAL_OPTIONS
from synth.formats.sources import read_tasks, source_name
from synth.solving.batch import BadTask, settled
from synth.solving.catalog import Catalog
from synth.solving.checking import check_task
from synth.solving.grammar_choice import GrammarChoice
from synth.solving.strategy import Settings

CODES = {"valid": DONE, "solved": DONE, "error": BAD_INPUT}


@options.command(
    "synth check tasks/graphs",
    "synth check tasks/ising.yaml --program 'S B map (foldr unionC null)'",
)
@click.argument("sources", metavar="[TASKS]...", nargs=-1)
@click.option("--program", metavar="TEXT", help="Also try this program on the examples and tests.")
@click.option("--no-search", is_flag=True, help="With --program: do not search, to say why it was not found.")
@options.grammar
@options.plugins
@search_options.search_settings
@search_options.guidance
@table_options.reading
@options.as_json
def check(
    sources: tuple[str, ...],
    program: str | None,
    no_search: bool,
    grammar: str | None,
    plugins: tuple[str, ...],
    settings: Settings,
    table: table_options.Table | None,
    as_json: bool,
) -> int:
    """Validate tasks, or say why a program fails them or was not found.

    The status is valid, contradictory or error. With --program it is solved, overfit or wrong, with
    the first example that fails. If none does, the task is searched, and the program's length in bits
    is set beside what search reached.
    """
    choice = GrammarChoice(Catalog(plugins), grammar)
    table_options.check_tasks_or_table(sources, table)
    code, tasks = DONE, read_tasks(sources, choice.expected, settings.limits)
    if table is not None:
        from synth.cli.tables import table_tasks
        from synth.formats.tables.narrowing import Narrowing

        way, its_grammar, program = table_tasks(table, choice, program, settings, source_name(table.file))[0]
        tasks = iter([way.task])
    for task in tasks:
        try:
            if isinstance(task, BadTask):
                raise task.error
            with LiveProgress() as progress:
                problem = settled(task, choice.settle, settings)
                finding = check_task(*problem, program, settings, not no_search, partial(progress.update, 0))
            if table is not None and program is not None and finding["status"] == "wrong":
                finding["message"] = Narrowing(way, its_grammar, program).fault(program)
        except SynthError as error:
            complain(str(error))
            status = BadTask(task.name, error).result().status
            finding = {"name": task.name, "status": status, "message": str(error)}
        if as_json:
            say(json_line(finding))
        elif "type" in finding:
            _print(finding)
        code = max(code, CODES.get(finding["status"], UNSOLVED))
    return code


def _print(finding: dict[str, Any]) -> None:
    status = finding["status"]
    say((finding["name"], "bold"), ": ", (status, "bold green") if status == "valid" else status_span(status))
    for message in filter(None, (finding["message"], finding.get("search", {}).get("message"))):
        say(indent(message, "  "))
    counts = [plural(finding["examples"], "example"), plural(finding["tests"], "test")]
    if "bits" in finding:
        counts = [f"{finding['passed']} of {counts[0]}", f"{finding['tests_passed']} of {counts[1]}"]
        counts.append(f"{finding['bits']:.1f} bits")
    switched_on = "".join(f", {name}" for name in USUAL_OPTIONS if finding[name])
    say((f"  {finding['type']}{switched_on}, grammar {finding['grammar']}", "dim"))
    say((f"  {', '.join(counts)}", "dim"))
