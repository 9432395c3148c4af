"""Which grammar each task gets."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from synth.base.declarations import reached
from synth.base.domain import Domain
from synth.base.errors import SynthError, located
from synth.base.task import Task
from synth.domains.builtin import BUILT_IN, home_grammar
from synth.language.declaring import for_task
from synth.language.grammar import Grammar
from synth.solving.catalog import Catalog

SMTLIB = "smtlib"


class Expected(NamedTuple):
    """What a task's grammar says of how to read it."""

    plugins: Sequence[Domain] | None  # None: any unknown type is taken for one of a plug-in that is not here
    grammar: Grammar | None = None
    is_named: bool = False  # if not, it is only the likely one


class GrammarChoice:
    """The one that was asked for, or else the task's own."""

    def __init__(self, catalog: Catalog, asked: str | None = None) -> None:
        self.catalog, self.asked = catalog, asked
        self.exact = None if asked is None else catalog.exactly(asked)

    def expected(self, named: str | None) -> Expected:
        """For a task that names this grammar, or none."""
        plugins = self.catalog.domains
        if grammar := self.exact or (None if named is None else self.catalog.latest(named)):
            return Expected([*plugins, *grammar.plugins], grammar, is_named=True)
        return Expected(
            plugins, self.catalog.latest(plugins[0].name) if len(plugins) == 1 and plugins[0].types else None
        )

    def settle(self, task: Task) -> tuple[Task, Grammar]:
        """The task, now naming its grammar, and that grammar."""
        with located(task.place):
            if task.syntax is not None:
                if self.asked:
                    raise SynthError("a SyGuS problem has its own grammar; leave --grammar out")
                return replace(task, grammar=SMTLIB), self.catalog.exactly(SMTLIB)
            task = replace(task, grammar=self.asked or self._reference_for(task))
            return task, for_task(self.shared(task), task)

    def shared(self, settled: Task) -> Grammar:
        """Its grammar as other tasks have it too, without its own declarations."""
        return self.or_latest(settled.grammar or "").knowing(self.catalog.owners(settled.type))

    def or_latest(self, reference: str) -> Grammar:
        return self.exact or self.catalog.latest(reference)

    def _reference_for(self, task: Task) -> str:
        if task.grammar is not None:
            return task.grammar
        kinds = [
            kind for kind in BUILT_IN.value_types if kind.is_among(reached([task.type], task.declarations))
        ]
        if owners := self.catalog.owners(task.type):
            return owners[0].name
        if (names := self.catalog.plugin_names) and not any(kind.usual_task for kind in kinds):
            if len(names) > 1:
                raise SynthError(f"name one of the domains with `grammar:` or --grammar: {', '.join(names)}")
            return names[0]
        return home_grammar(task.type, task.declarations)
