"""`synth run` on a controller."""

from collections.abc import Iterable, Iterator, Sequence

import click

from synth.base.json_text import json_line, to_plain
from synth.base.written import Written
from synth.cli.arguments import Answering
from synth.cli.models import MOST_STEPS, Request
from synth.cli.terminal import say
from synth.formats.calls import ProgramFailed
from synth.systems.imitate.controller import Controller
from synth.systems.imitate.episodes import Episode, find_world
from synth.systems.imitate.trace_files import steps_to_json
from synth.systems.imitate.traces import Call


def answering(request: Request) -> tuple[Answering, str]:
    controller = Controller.load(request.path)
    if request.sizes or request.library:
        raise click.UsageError("--size and --library are for what `fit` saves")
    world = find_world(controller.design.world, request.plugins)
    controller.check(world)

    def answer(arguments: Sequence[Written], separator: str) -> str:
        episode = Episode(world, list(map(to_plain, arguments)))
        steps, failure, is_endless = controller.run(episode, request.max_steps or MOST_STEPS)
        tree = list(_call_tree(steps)) if request.trace and not request.as_json else []
        if failure is not None:
            if tree:
                say("\n".join(tree))
            raise ProgramFailed(f"the controller failed: {failure}" + "; see --max-steps" * is_endless)
        output = episode.output()
        if request.as_json:
            return json_line({"output": output, "steps": steps_to_json(steps)} if request.trace else output)
        rows = output if isinstance(output, list) and output else [output]
        rows = rows if all(isinstance(row, str) for row in rows) else [json_line(output)]
        return separator.join([*tree, *rows])

    return answer, "solved"


def _call_tree(steps: Iterable[str | Call], indent: str = "") -> Iterator[str]:
    for step in steps:
        if isinstance(step, Call):
            yield f"{indent}{step.program}:"
            yield from _call_tree(step.steps, f"{indent}  ")
        else:
            yield indent + step
