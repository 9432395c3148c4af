"""`synth completion`, and answering the shell."""

import re
from typing import Any

import click

from synth.base.files import bundled
from synth.cli import options
from synth.cli.options import subcommands
from synth.cli.terminal import COMPLETE
from synth.solving.catalog import LOCAL_FOLDER


@options.command('eval "$(synth completion bash)"', "synth completion fish")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> int:
    """Print a script that makes Tab complete synth's commands.

    For bash or zsh, put `eval "$(synth completion SHELL)"` in its start-up file. For fish, save the
    script as ~/.config/fish/completions/synth.fish.
    """
    return complete(context.find_root().command, f"{shell}_source")


def complete(root: click.Command, request: str) -> int:
    """Our paths are plain text to click, since they may be `-` or a name. Their metavars tell them apart."""
    from click.shell_completion import CompletionItem, shell_complete

    def paths(_: click.Context, typed: str) -> list[CompletionItem]:
        return [CompletionItem(typed, type="file")]

    def grammars(context: click.Context, typed: str) -> list[CompletionItem]:
        files = (file for folder in (LOCAL_FOLDER, bundled("grammars")) for file in folder.glob("*.synth"))
        names = sorted({file.stem for file in files if file.stem.startswith(typed) and "." not in file.stem})
        return list(map(CompletionItem, names)) or paths(context, typed)

    commands: list[Any] = [root]
    for command in commands:
        commands += subcommands(command).values()
        for parameter in command.params:
            if found := re.search("PATH|FILE|TASK|RESULT|STORIES|MODEL|DATA|TRACES", parameter.metavar or ""):
                parameter.shell_complete = grammars if found[0] == "PATH" else paths
    return shell_complete(root, {}, "synth", COMPLETE, request)
