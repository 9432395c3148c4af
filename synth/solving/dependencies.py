"""What a result carries so that its programs can be read without their grammar's file."""

from collections.abc import Sequence
from dataclasses import replace

from synth.base.errors import SynthError, located
from synth.base.terms import Term
from synth.language.declaring import check_declarations, declaring
from synth.language.grammar import Grammar, built_in_entries, is_given, new_grammar
from synth.language.printer import show_program
from synth.language.syntax import parse_declarations, parse_program, parse_type
from synth.solving.catalog import Catalog
from synth.solving.result import Definition, Result


def dependencies(grammar: Grammar, programs: Sequence[Term]) -> tuple[tuple[Definition, ...], dict[str, str]]:
    """The definitions and plug-in primitives that `grammar_of` will need to read these programs."""
    definitions, primitives = [], {}
    for entry in grammar.needed_by(programs):
        if entry.meaning and entry.meaning.plugin:
            primitives[entry.name] = entry.meaning.plugin
        elif entry.meaning and entry.meaning.name != entry.name:
            # A built-in that another entry has hidden goes by another name.
            definitions.append(Definition(entry.name, str(entry.type), entry.meaning.name))
        elif entry.body is not None and not is_given(entry.name):
            definitions.append(Definition(entry.name, str(entry.type), show_program(entry.body)))
    return tuple(definitions), primitives


def grammar_of(result: Result, catalog: Catalog) -> Grammar:
    """A grammar that can read a result's programs, built from the result alone."""
    own = {*result.primitives, *(definition.name for definition in result.definitions)}
    built_in = [entry for entry in built_in_entries().values() if entry.name not in own]
    grammar = new_grammar(result.grammar or "", built_in)
    plugins = {name: catalog.plugin(name) for name in (*result.plugins, *result.primitives.values())}
    for domain, plugin in plugins.items():
        if plugin is None:
            raise SynthError(
                f"`{result.name}` uses the plug-in domain `{domain}`; pass its file with --plugin"
            )
        grammar = grammar.knowing(plugin.plugins)
    for name, domain in result.primitives.items():
        plugin = plugins[domain] or grammar
        if (entry := plugin.entries.get(name) or plugin.entries.get(name.rstrip("'"))) is None:
            raise SynthError(f"`{result.name}` uses `{name}`, which the domain `{domain}` no longer has")
        grammar = grammar.adding(replace(entry, name=name))
    if result.types:
        with located(None, "types"):
            check_declarations(declarations := parse_declarations(result.types))
        grammar = declaring(grammar, declarations)
    for definition in result.definitions:
        with located(None, f"definition `{definition.name}`"):
            grammar = _with_definition(grammar, definition)
    return grammar


def _with_definition(grammar: Grammar, definition: Definition) -> Grammar:
    hidden, known = definition.name.rstrip("'"), grammar.entries.get(definition.body)
    if definition.body == hidden and hidden in built_in_entries() and not (known and known.body):
        return grammar.adding(replace(built_in_entries()[hidden], name=definition.name))
    return grammar.defining(definition.name, parse_program(definition.body), parse_type(definition.type))
