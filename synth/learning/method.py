"""The settings of compression: synth's own, and the paper's."""

from dataclasses import dataclass, replace

from synth.language.grammar import Grammar


@dataclass(frozen=True)
class Method:
    max_abstractions: int = 10
    max_arity: int = 3
    max_task_entries: int = 100
    pseudocount: float = 4.0
    as_in_paper: bool = False  # add any subtree that is used more than once

    def suited_to(self, grammar: Grammar, beam: bool = False) -> "Method":
        """The paper's method goes with the paper's search, and with any grammar of combinators."""
        if grammar.lambdas and not beam:
            return self
        return replace(self, max_arity=0, max_task_entries=0, pseudocount=1.5, as_in_paper=True)
