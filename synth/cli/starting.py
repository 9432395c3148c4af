"""`synth init` and `synth schema`."""

from pathlib import Path

import click

from synth.base.errors import plural
from synth.base.files import bundled, read_text
from synth.base.writing import write
from synth.cli import options
from synth.cli.terminal import DONE, note, put, say

SCHEMA = Path(__file__).resolve().parent.parent / "formats" / "task.schema.json"
FIRST_TASK = """\
# yaml-language-server: $schema=task.schema.json
# Put your own examples here. `man 5 synth` lists the keys.
examples:
  - {input: Ada Lovelace, output: "Lovelace, A."}
  - {input: Alan Mathison Turing, output: "Turing, A."}
  - {input: Grace Hopper, output: "Hopper, G."}
tests:
  - {input: Emmy Noether, output: "Noether, E."}
"""


@options.command("synth init trial", "cd trial && synth solve my-task.yaml")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.option("--examples", is_flag=True, help="Also copy the files that the manual uses.")
def init(folder: Path, examples: bool) -> int:
    """Start a folder, with the bundled tasks and one to edit.

    A file that is there already is left as it is.
    """
    texts = {
        Path("my-task.yaml"): FIRST_TASK,
        Path(SCHEMA.name): read_text(SCHEMA),
        Path(".gitignore"): ".synth/\n*.learned.synth\n",
    }
    contents = {name: text.encode() for name, text in texts.items()}
    for source in map(bundled, ["tasks", *["examples"] * examples]):
        files = (path for path in sorted(source.rglob("*.*")) if path.suffix != ".pyc")
        contents |= {path.relative_to(source.parent): path.read_bytes() for path in files}
    new = {folder / name: data for name, data in contents.items() if not (folder / name).exists()}
    for path, data in new.items():
        write(path, data)
    if ".synth" not in read_text(folder / ".gitignore"):
        note("add .synth/ and *.learned.synth to .gitignore")
    if kept := len(contents) - len(new):
        note(f"left {plural(kept, 'existing file')} alone")
    say(f"wrote {plural(len(new), 'file')} in {folder}; there, try `synth solve my-task.yaml`")
    return DONE


@options.command("synth schema -o task.schema.json", "synth schema")
@options.file_output
def schema(output: Path | None) -> int:
    """Print the JSON Schema of task files, for editors and validators."""
    put(read_text(SCHEMA), output)
    return DONE
