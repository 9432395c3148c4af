"""`synth run` on what `fit` and `imitate train` save."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from synth.cli.arguments import Answering
from synth.cli.terminal import note
from synth.fitting import model as m
from synth.fitting.fitted import Fitted
from synth.formats import fitted as fitted_files
from synth.formats.results import json_line
from synth.language.written import Written
from synth.neural.model_file import opened_model


class ModelOptions(NamedTuple):
    as_json: bool
    plugins: Sequence[str]
    sizes: Mapping[str, int]
    library: Path | None
    trace: bool
    max_steps: int | None


def answering(saved: Path | Mapping[str, Any], options: ModelOptions) -> Answering:
    """For a model file, or for a record that `fit` printed."""
    if not isinstance(saved, Path):
        return _answering(*fitted_files.fitted_from(saved, options.library), options)
    with opened_model(saved, fitted_files.KIND) as file:
        return _answering(*fitted_files.fitted_in(file, options.library), options)


def _answering(fitted: Fitted, status: str, options: ModelOptions) -> Answering:
    if options.trace or options.max_steps:
        raise click.UsageError("--trace and --max-steps are for what `imitate train` saves")
    if status != "solved":
        note(f"warning: this result has status {status}, so its program may be wrong")
    call, warned = fitted_files.FittedCall(fitted, options.sizes), set[str]()

    def answer(arguments: Sequence[Written], separator: str) -> str:
        outputs = call(arguments)
        if call.warnings and not warned:
            warned.update(call.warnings)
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
    return declared.holds.names[value] if isinstance(declared.holds, m.Labels) else str(value)
