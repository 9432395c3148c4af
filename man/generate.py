"""Write the section 1 man pages from the CLI. synth.5 is written by hand."""

from pathlib import Path

import click
from click_man.core import generate_man_page

from synth.cli.main import synth
from synth.version import VERSION

DATE = "2026-12-25"
EXIT_STATUS = {
    0: "Done, and every task solved.",
    1: "Some task has another status, or a program failed.",
    2: "Bad input or usage.",
    70: "A bug in synth.",
    130: "Interrupted.",
}


def roff(text: str) -> str:
    return text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def page(context: click.Context) -> str:
    examples = [line.strip() for line in context.command.epilog.split("Examples:\n")[1].split("\n")]
    others = (
        ["synth (1)", "synth (5)"]
        if context.parent
        else [*(f"synth-{c} (1)" for c in synth.commands), "synth (5)"]
    )
    lines = [generate_man_page(context, version=VERSION, date=DATE).rstrip()]
    lines += [".SH EXAMPLES", ".nf", *map(roff, examples), ".fi", ".SH EXIT STATUS"]
    lines += [f".TP\n{code}\n{meaning}" for code, meaning in EXIT_STATUS.items()]
    lines += [".SH SEE ALSO", ",\n".join(f".BR {roff(other)}" for other in others)]
    return "\n".join(lines) + "\n"


def pages() -> dict[str, str]:
    top = click.Context(synth, info_name="synth")
    contexts = [top, *(click.Context(command, top, name) for name, command in synth.commands.items())]
    for context in contexts:
        context.command.short_help = context.command.help.split("\n")[0]
    return {context.command_path.replace(" ", "-") + ".1": page(context) for context in contexts}


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
