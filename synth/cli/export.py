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
@click.option("--to", type=click.Choice(["python", "jq"]), default="python", show_default=True)
@options.result_name
@options.file_output
@options.plugins
def export(source: str, to: str, name: str | None, output: Path | None, plugins: tuple[str, ...]) -> int:
    """Write a result's program as a Python module or a jq filter.

    The module needs only the standard library. Its function `solve` takes and gives JSON values, as
    `synth run --json` does. A filter reads a task's one input as it is, and several as an array.
    If the result is not solved, the exit code is 1.
    """
    from synth.export.jq import exported_to_jq
    from synth.export.module import exported

    options.check_output(output, [source, *plugins])
    with located(Place(source_name(source))):
        text = (exported_to_jq if to == "jq" else exported)(
            result := chosen_result(source, name), Catalog(plugins)
        )
    code = code_for_using(f"`{result.name}`", result.status)
    put(text, output)
    return code
