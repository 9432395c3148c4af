"""`synth run` on what `fit` and `imitate train` save."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from synth.base.json_text import json_line, to_plain
from synth.base.written import Written
from synth.cli.arguments import Answering, warn_unless_solved
from synth.cli.terminal import note, say
from synth.formats.calls import ProgramFailed
from synth.formats.results import FITTED
from synth.neural.model_file import opened_model
from synth.systems.fit import fitted_files
from synth.systems.fit import model as m
from synth.systems.fit.fitted import Fitted
from synth.systems.fit.running import FittedCall
from synth.systems.imitate import controller as controllers
from synth.systems.imitate.episodes import Episode, find_world
from synth.systems.imitate.plan import MOST_STEPS
from synth.systems.imitate.trace_files import steps_to_json
from synth.systems.imitate.traces import Call


class ModelOptions(NamedTuple):
    as_json: bool
    plugins: Sequence[str]
    sizes: Mapping[str, int]
    library: Path | None
    trace: bool
    max_steps: int | None


def answering(path: Path, record: Mapping[str, Any] | None, options: ModelOptions) -> Answering:
    """For a record that `fit` wrote in a file or, with none, for a model file."""
    if record is not None:
        return _by_fitted(*fitted_files.fitted_from(record, path.parent, options.library), options)
    with opened_model(path, FITTED, controllers.KIND) as file:
        if file.header["kind"] == FITTED:
            return _by_fitted(*fitted_files.fitted_in(file, options.library), options)
        controller = controllers.Controller.read(file)
    return _by_controller(controller, options)


def _by_fitted(fitted: Fitted, status: str, options: ModelOptions) -> Answering:
    if options.trace or options.max_steps:
        raise click.UsageError("--trace and --max-steps are for what `imitate train` saves")
    warn_unless_solved("this result", status)
    call, warned = FittedCall(fitted, options.sizes), False

    def answer(arguments: Sequence[Written], separator: str) -> str:
        nonlocal warned
        outputs = call(arguments)
        if call.warnings and not warned:
            warned = True
            note(f"warning: {call.warnings[0]}")
        if options.as_json:
            return json_line(outputs if len(outputs) > 1 else next(iter(outputs.values())))
        shown = {
            name: _shown(value, fitted.sized.model.declarations[name]) for name, value in outputs.items()
        }
        return separator.join(f"{name}: " * (len(shown) > 1) + text for name, text in shown.items())

    return answer


def _shown(value: Any, declared: m.Declaration) -> str:
    if isinstance(value, list):
        return f"[{', '.join(_shown(item, declared) for item in value)}]"
    return declared.show(value)


def _by_controller(controller: controllers.Controller, options: ModelOptions) -> Answering:
    if options.sizes or options.library:
        raise click.UsageError("--size and --library are for what `fit` saves")
    world = find_world(controller.design.world, options.plugins)
    controller.check(world)

    def answer(arguments: Sequence[Written], separator: str) -> str:
        episode = Episode(world, list(map(to_plain, arguments)))
        steps, failure, is_endless = controller.run(episode, options.max_steps or MOST_STEPS)
        tree = list(_call_tree(steps)) if options.trace and not options.as_json else []
        if failure is not None:
            if tree:
                say("\n".join(tree))
            raise ProgramFailed(f"the controller failed: {failure}" + "; see --max-steps" * is_endless)
        output = episode.output()
        if options.as_json:
            return json_line({"output": output, "steps": steps_to_json(steps)} if options.trace else output)
        rows = output if isinstance(output, list) and output else [output]
        return separator.join(
            [*tree, *(rows if all(isinstance(row, str) for row in rows) else [json_line(output)])]
        )

    return answer


def _call_tree(steps: Iterable[str | Call], indent: str = "") -> Iterator[str]:
    for step in steps:
        if isinstance(step, Call):
            yield f"{indent}{step.program}:"
            yield from _call_tree(step.steps, f"{indent}  ")
        else:
            yield indent + step
