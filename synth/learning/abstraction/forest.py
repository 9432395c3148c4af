"""Terms as numbers. Equal subterms share one number, so they are compared at once and handled once.

Nothing here recurses: a program may be a spine of thousands of applications.
"""

from collections.abc import Iterable, Sequence

from synth.base.terms import Apply, Lambda, Term, Var, subterms
from synth.learning.abstraction.model import Costs

SYMBOL, VARIABLE, LAMBDA, APPLY = range(4)
NOTHING = 0  # the node that stands for a missing child; it is closed and has no size


class Forest:
    """A table of nodes that only grows. A node's children have lower numbers than it has."""

    def __init__(self, costs: Costs) -> None:
        self.costs = costs
        self.kind = [SYMBOL]
        self.left = [NOTHING]  # a function, or a lambda's body
        self.right = [NOTHING]  # an argument
        self.size = [0.0]
        self.free = [0]  # bit i is set if variable i is free
        self._leaves: dict[Term, int] = {}
        self._leaf_terms: dict[int, Term] = {}
        self._branches: dict[tuple[int, int], int] = {}
        self._hints: dict[int, str] = {}
        self._shifted: dict[tuple[int, int, int], int] = {}

    def leaf(self, term: Term) -> int:
        node = self._leaves.get(term)
        if node is None:
            kind, free = (VARIABLE, 1 << term.index) if isinstance(term, Var) else (SYMBOL, 0)
            node = self._leaves[term] = self._append(kind, NOTHING, NOTHING, self.costs.of_part(term), free)
            self._leaf_terms[node] = term
        return node

    def apply(self, function: int, argument: int) -> int:
        node = self._branches.get((function, argument))
        if node is None:
            size = self.costs.application + self.size[function] + self.size[argument]
            free = self.free[function] | self.free[argument]
            node = self._branches[function, argument] = self._append(APPLY, function, argument, size, free)
        return node

    def lambda_(self, body: int, hint: str = "") -> int:
        node = self._branches.get((body, NOTHING))
        if node is None:
            size = self.costs.lambda_ + self.size[body]
            node = self._append(LAMBDA, body, NOTHING, size, self.free[body] >> 1)
            self._branches[body, NOTHING] = node
            self._hints[node] = hint
        return node

    def with_children(self, node: int, left: int, right: int) -> int:
        if left == self.left[node] and right == self.right[node]:
            return node
        return self.apply(left, right) if right else self.lambda_(left, self._hints[node])

    def add(self, term: Term) -> int:
        built: list[int] = []
        for part in reversed(list(subterms(term))):
            if isinstance(part, Apply):
                built.append(self.apply(built.pop(), built.pop()))
            elif isinstance(part, Lambda):
                built.append(self.lambda_(built.pop(), part.hint))
            else:
                built.append(self.leaf(part))
        return built[0]

    def terms(self, roots: Sequence[int]) -> list[Term]:
        built: dict[int, Term] = {}
        for node in self.below(roots):
            if self.kind[node] == APPLY:
                built[node] = Apply(built[self.left[node]], built[self.right[node]])
            elif self.kind[node] == LAMBDA:
                built[node] = Lambda(built[self.left[node]], self._hints[node])
            else:
                built[node] = self._leaf_terms[node]
        return [built[root] for root in roots]

    def below(self, roots: Iterable[int]) -> list[int]:
        """The roots and every node in them, children first."""
        left, right = self.left, self.right
        found: list[int] = []
        seen = bytearray(len(left))
        seen[NOTHING] = True
        waiting = list(roots)
        while waiting:
            node = waiting.pop()
            while not seen[node]:
                seen[node] = True
                found.append(node)
                if not seen[right[node]]:
                    waiting.append(right[node])
                node = left[node]
        return sorted(found)

    def shift(self, root: int, by: int) -> int:
        """Add `by` to the index of every free variable."""
        if not by or not self.free[root]:
            return root
        shifted = self._shifted
        waiting = [(root, by, 0)]
        while waiting:
            node, _, depth = goal = waiting[-1]
            if not self.free[node] >> depth:
                shifted[goal] = node
            elif self.kind[node] == VARIABLE:
                shifted[goal] = self.leaf(Var(self.free[node].bit_length() - 1 + by))
            else:
                inner = depth + (self.kind[node] == LAMBDA)
                left, right = (self.left[node], by, inner), (self.right[node], by, inner)
                if missing := [child for child in (left, right) if child not in shifted]:
                    waiting += missing
                    continue
                shifted[goal] = self.with_children(node, shifted[left], shifted[right])
            waiting.pop()
        return shifted[root, by, 0]

    def _append(self, kind: int, left: int, right: int, size: float, free: int) -> int:
        self.kind.append(kind)
        self.left.append(left)
        self.right.append(right)
        self.size.append(size)
        self.free.append(free)
        return len(self.kind) - 1
