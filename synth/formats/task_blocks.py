"""The tasks in a `.synth` file, with the grammar and the types that its other statements give them."""

from pathlib import Path

from synth.base.declarations import show_declarations
from synth.base.errors import Place, SynthError
from synth.base.written import Written
from synth.language import statements
from synth.language.file_syntax import parse_file


def task_blocks(text: str, source: str, is_a_file: bool) -> list[Written]:
    """A file that builds a grammar is its tasks' grammar. One that only names a grammar means that one."""
    parsed = parse_file(text, source)
    blocks = [statement for statement in parsed if isinstance(statement, statements.TaskBlock)]
    rest = [
        statement
        for statement in parsed
        if not isinstance(
            statement, statements.TaskBlock | statements.ModelBlock | statements.TypeDeclaration
        )
    ]
    own = [statement for statement in parsed if isinstance(statement, statements.TypeDeclaration)]
    text = show_declarations(tuple(statement.declaration for statement in own))
    types = {"types": Written(text, own[0].line, text)} if own else {}
    building = [statement for statement in rest if not isinstance(statement, statements.GrammarName)]
    grammar: str | None
    only = (building or rest or [None])[0]
    if len(building) <= 1 and isinstance(only, statements.Use | statements.GrammarName):
        grammar = only.name
    elif building and not is_a_file:
        raise SynthError(
            "standard input cannot define a grammar; put it in a file", Place(source, building[0].line)
        )
    else:
        grammar = f"./{Path(source).name}" if building else None
    return [
        Written(block.fields | types | {"grammar": Written(grammar, block.line, grammar)}, block.line)
        for block in blocks
    ]
