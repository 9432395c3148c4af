"""Write the section 1 man pages from the CLI. synth.5 is written by hand."""

from pathlib import Path

import click
from click_man.core import generate_man_page

from synth.cli.main import synth
from synth.cli.options import subcommands
from synth.version import VERSION

DATE = "2026-12-25"
EXIT_STATUS = {
    0: "Done, and any task that was given is solved.",
    1: "A task is not solved, or a program failed.",
    2: "Bad input or usage.",
    70: "A bug in synth.",
    130: "Interrupted.",
}


def roff(text: str) -> str:
    return text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def page(context: click.Context) -> str:
    examples = [line.strip() for line in context.command.epilog.split("Examples:\n")[1].split("\n")]
    related = [*filter(None, [context.parent]), *children(context)]
    others = [*(f"{page_name(other)} (1)" for other in related), "synth (5)"]
    lines = [generate_man_page(context, version=VERSION, date=DATE).rstrip()]
    lines += [".SH EXAMPLES", ".nf", *map(roff, examples), ".fi", ".SH EXIT STATUS"]
    lines += [f".TP\n{code}\n{meaning}" for code, meaning in EXIT_STATUS.items()]
    lines += [".SH SEE ALSO", ",\n".join(f".BR {roff(other)}" for other in others)]
    return "\n".join(lines) + "\n"


def page_name(context: click.Context) -> str:
    return context.command_path.replace(" ", "-")


def children(context: click.Context) -> list[click.Context]:
    return [click.Context(command, context, name) for name, command in subcommands(context.command).items()]


def pages() -> dict[str, str]:
    contexts = [click.Context(synth, info_name="synth")]
    for context in contexts:
        contexts += children(context)
        context.command.short_help = context.command.help.split("\n")[0]
    synth.commands = subcommands(synth)  # where click-man looks for them
    return {f"{page_name(context)}.1": page(context) for context in contexts}


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
