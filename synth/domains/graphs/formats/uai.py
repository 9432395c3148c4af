"""Reading the graph of a model in the UAI competitions' format. Its variables are called 0, 1 and so on."""

import re
from collections.abc import Iterator
from itertools import chain, combinations, islice
from math import prod
from sys import maxsize

from synth.base.errors import Place, SynthError, located
from synth.domains.graphs.drawing import MOST_EDGES, Drawing, Node

KINDS = {"MARKOV": False, "BAYES": True}
COMMENT = re.compile(r"^\s*c(\s.*)?$|#.*|//.*")


def read_uai(text: str, source: str) -> Drawing:
    """A factor links all of its variables. In a Bayesian network it links the others to its last one."""
    words = _Words(text, source)
    if (kind := words.next("`MARKOV` or `BAYES`")).upper() not in KINDS:
        raise words.error(f"a UAI file starts with `MARKOV` or `BAYES`, not `{kind[:40]}`")
    directed, edges = KINDS[kind.upper()], list[tuple[int, int]]()
    sizes = [
        words.number("a variable's number of values") for _ in range(words.number("a count of variables"))
    ]
    scopes = []
    for _ in range(words.number("a count of factors")):
        scopes.append(scope := [words.number("a variable") for _ in range(words.number("a factor's size"))])
        if strangers := [variable for variable in scope if variable >= len(sizes)]:
            raise words.error(f"there is no variable {strangers[0]}; they count from 0 to {len(sizes) - 1}")
        if len(set(scope)) < len(scope):
            raise words.error("this factor has a variable twice")
        if len(edges) + len(scope) ** 2 // 2 > MOST_EDGES:
            raise words.error(f"this model has more than {MOST_EDGES:,} edges")
        edges += (
            [(parent, scope[-1]) for parent in scope[:-1]] if directed else combinations(sorted(scope), 2)
        )
    words.skip_tables([prod(sizes[variable] for variable in scope) for scope in scopes])
    nodes = [Node(str(number)) for number in range(len(sizes))]
    with located(Place(source)):
        return Drawing.of(nodes, ((nodes[start], nodes[end]) for start, end in edges), directed)


class _Words:
    def __init__(self, text: str, source: str) -> None:
        self._source, self._line = source, 1
        self._words = self._split(text)

    def _split(self, text: str) -> Iterator[str]:
        for self._line, line in enumerate(text.splitlines(), start=1):
            yield from COMMENT.sub("", line).split()

    def next(self, wanted: str) -> str:
        if (word := next(self._words, None)) is None:
            raise self.error(f"the file ends too early; expected {wanted}")
        return word

    def number(self, wanted: str) -> int:
        if not re.fullmatch("[0-9]{1,12}", word := self.next(wanted)):
            raise self.error(f"expected {wanted}, and found `{word[:40]}`")
        return int(word)

    def skip_tables(self, sizes: list[int]) -> None:
        """They may be left out. If they are there, they show whether the counts above them were right."""
        if (first := next(self._words, None)) is None:
            return
        words, mend = chain([first], self._words), "check the counts of variables and of factors"
        for number, size in enumerate(sizes, start=1):
            if next(words, None) != str(size) or sum(1 for _ in islice(words, min(size, maxsize))) < size:
                raise self.error(f"expected the {size:,} entries of factor {number}'s table; {mend}")
        if next(words, None) is not None:
            raise self.error(f"there is more after the last table; {mend}")

    def error(self, cause: str) -> SynthError:
        return SynthError(cause, Place(self._source, self._line))
