"""`synth export`."""

from pathlib import Path

import click

from synth.base.errors import Place, located
from synth.cli import options
from synth.cli.arguments import chosen_result, code_for_using
from synth.cli.terminal import put
from synth.formats.sources import source_name
from synth.solving.catalog import Catalog


@options.command(
    "synth solve tasks/hmm.yaml --json > hmm.json",
    "synth export hmm.json --to python -o hmm.py",
    """python3 hmm.py '["a", "b", "c"]'""",
)
@click.argument("source", metavar="RESULT")
@click.option("--to", type=click.Choice(["python"]), default="python", show_default=True, expose_value=False)
@options.result_name
@options.file_output
@options.plugins
def export(source: str, name: str | None, output: Path | None, plugins: tuple[str, ...]) -> int:
    """Write a result's program as a Python module.

    The module needs only the standard library. Its function `solve` takes and gives JSON values, as
    `synth run --json` does. If the result is not solved, the exit code is 1.
    """
    from synth.export.module import exported

    options.check_output(output, [source, *plugins])
    with located(Place(source_name(source))):
        text = exported(result := chosen_result(source, name), Catalog(plugins))
    code = code_for_using(f"`{result.name}`", result.status)
    put(text, output)
    return code
