"""`synth enumerate`."""

from itertools import islice

import click

from synth.base import types
from synth.base.errors import Place, SynthError, located
from synth.base.json_text import json_line
from synth.base.task import Task
from synth.cli import options, search_options
from synth.cli.terminal import DONE, UNSOLVED, note, say
from synth.domains.builtin import USUAL_OPTIONS
from synth.formats.sources import read_tasks
from synth.formats.tasks import check_task_type
from synth.language.syntax import parse_type
from synth.search.limits import Stopped
from synth.solving.batch import BadTask
from synth.solving.catalog import Catalog
from synth.solving.grammar_choice import GrammarChoice
from synth.solving.listing import list_programs
from synth.solving.strategy import Settings


@options.command(
    "synth enumerate --grammar graphs --type 'list[graph] -> graph'",
    "synth enumerate tasks/hmm.yaml --limit 50",
    name="enumerate",
)
@click.argument("source", metavar="[TASK]", required=False)
@click.option(
    "--type",
    "type_text",
    metavar="TYPE",
    help="The programs' type.  [default for graphs: list[graph] -> graph]",
)
@click.option(
    "--limit",
    "-n",
    type=click.IntRange(0),
    default=20,
    show_default=True,
    metavar="N",
    help="How many; 0 means no end.",
)
@options.grammar
@options.plugins
@search_options.bank_settings
@options.jobs
@options.as_json
def enumerate_(
    source: str | None,
    type_text: str | None,
    limit: int,
    grammar: str | None,
    plugins: tuple[str, ...],
    settings: Settings,
    jobs: int,
    as_json: bool,
) -> int:
    """List a grammar's programs, cheapest first.

    They come in the order that search meets them, each with its length in bits. Given a TASK, only the
    first program of each behaviour on its inputs is listed.
    """
    settings = settings.on_cores(jobs)
    choice = GrammarChoice(Catalog(plugins), grammar)
    if source is None:
        chosen = choice.exact or choice.catalog.exactly("graphs")
        if (type_text := type_text or (chosen.speciality.usual_task if chosen.speciality else None)) is None:
            raise click.UsageError("give a TASK or --type")
        with located(Place("--type")):
            type_ = parse_type(type_text)
            check_task_type(type_, chosen.plugins)
            if types.variables(type_):
                raise SynthError("give a type without variables")
            if not (choice.exact or chosen.base_types & set(types.leaves(type_))):
                chosen = choice.settle(Task("", type_, ()))[1]
        programs = list_programs(chosen, type_, [], USUAL_OPTIONS, settings)
    else:
        task, *more = islice(read_tasks([source], choice.expected, settings.limits), 2)
        if isinstance(task, BadTask):
            raise task.error
        if more or type_text:
            raise click.UsageError("give one task, or --type")
        task, chosen = choice.settle(task)
        programs = list_programs(chosen, task.type, list(task.examples), task.options, settings)

    listed = 0
    try:
        for program, bits in islice(programs, limit or None):
            record = {"program": program, "bits": round(bits, 3)}
            say(json_line(record) if as_json else f"{bits:5.1f}  {program}")
            listed += 1
    except Stopped as stopped:
        note(f"stopped after {listed:,} programs: {stopped.reason.value}")
        return UNSOLVED
    if not listed:
        note("the grammar has no program of this type")
    return DONE
