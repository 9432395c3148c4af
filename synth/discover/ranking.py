"""From data to ranked structures, the baselines among them, and a verdict."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import comb, inf
from typing import Any, NamedTuple

import numpy as np

from synth.discover.baselines import baselines
from synth.discover.data import Array, Data, Rows, as_correlation, deviance
from synth.discover.fields import Field, Fit
from synth.discover.programs import Library
from synth.discover.scoring import Scored, both_fits, scored
from synth.discover.search import Search, Structure
from synth.language import types
from synth.language.errors import SynthError
from synth.language.grammar import Grammar
from synth.language.graph import Graph
from synth.language.printer import show_program
from synth.language.terms import Lambda, Name, eta_reduce
from synth.solving.catalog import label
from synth.solving.conclusion import readable

CLEAR_LEAD, CLOSE = 6.0, 3.0  # bits
MOST_RANKED = 12  # of the grammar's structures
SAME_FIT, NEARLY_SAME_FIT = 0.5, 4.0  # nats by which two fits differ, on as many rows as there are
SINGULAR = 1e-4  # the least eigenvalue of the correlations, beside the next
FAR_FROM_A_COVARIANCE = 0.25  # the share of a matrix's eigenvalues, by size, that are negative


class Options(NamedTuple):
    grammar: Grammar
    keep_order: bool = False
    held_out: float = 0.2
    timeout: float | None = None
    seed: int = 0
    report: Callable[[str], bool] = lambda _: True  # told of progress; False cuts the search short


class Finding(NamedTuple):
    name: str
    program: str | None  # None for a baseline
    input: Any  # the columns' names, as the program takes them
    graph: Graph  # observed node n is column n, from 1
    structure_bits: float
    scored: Scored
    held_out: float | None
    alike: tuple[str, ...] = ()  # the names of larger graphs that fit just as it does

    @property
    def score(self) -> float:
        return self.structure_bits + self.scored.bits

    @property
    def weighting(self) -> str:
        return "shared" if self.scored.is_shared else "free"


class Ranking(NamedTuple):
    names: Sequence[str]
    findings: list[Finding]
    notes: list[str]
    is_complete: bool

    def rivals(self) -> list[Finding]:
        """Other graphs that the best does not clearly lead."""
        best = self.findings[0]
        return [f for f in self.findings if f.graph != best.graph and f.score - best.score < CLEAR_LEAD]

    def verdict(self) -> tuple[str, str]:
        """`motif`, `baseline` or `unclear`; and that in a sentence."""
        best, motifs = self.findings[0], [f for f in self.findings if f.program]
        if not self.is_complete:
            return "unclear", f"`{best.name}` leads, but the search was cut short; raise --timeout"
        same = next((motif for motif in motifs if motif.graph == best.graph), None)
        if same is None and not any(rival.program for rival in self.rivals()):
            lead = f", {motifs[0].score - best.score:,.0f} bits ahead of the best motif" if motifs else ""
            return "baseline", f"no motif is supported: the baseline `{best.name}` wins{lead}"
        if same is None or self.rivals():
            return (
                "unclear",
                f"the data cannot tell `{best.name}` from {_listed(f.name for f in self.rivals())}",
            )
        second = next(f for f in self.findings if f.graph != best.graph)
        wins = "wins" if same is best else f"wins (as the graph that `{best.name}` finds)"
        alike = f"; the larger {_listed(same.alike)} would fit just the same" if same.alike else ""
        return (
            "motif",
            f"`{same.name}` {wins}, {second.score - best.score:,.0f} bits ahead of `{second.name}`{alike}",
        )


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in dict.fromkeys(names))


def from_rows(names: Sequence[str], rows: Sequence[Sequence[float]], options: Options) -> Ranking:
    """Search sees only the rows that are not held out. What it finds is then scored on all of them."""
    values = np.array(rows, float)
    is_held = np.random.default_rng(options.seed).permutation(len(values)) < int(
        options.held_out * len(values)
    )
    rest, whole = values[~is_held], Rows(values)
    if is_held.any() and (np.fmax.reduce(rest) > np.fmin.reduce(rest)).all():
        return _Judge(names, whole, Rows(rest), values[is_held], options).ranking([])
    notes = ["no rows are held out, since some column would be constant in the rest"] if is_held.any() else []
    return _Judge(names, whole, whole, None, options).ranking(notes)


def from_covariance(
    names: Sequence[str], rows: Sequence[Sequence[float]], count: int, options: Options
) -> Ranking:
    strengths, axes = np.linalg.eigh(as_correlation(np.array(rows, float)))
    if -strengths.clip(max=0).sum() > FAR_FROM_A_COVARIANCE * abs(strengths).sum():
        raise SynthError(
            "this matrix is far from any covariance; its largest entries should be on the diagonal"
        )
    notes = []
    if strengths[0] < -1e-6:
        notes.append("the matrix is not a covariance, so its negative eigenvalues are set to 0")
    data = Data(axes * strengths.clip(0) @ axes.T, count)
    return _Judge(names, data, data, None, options).ranking(notes)


class _Judge:
    def __init__(
        self, names: Sequence[str], whole: Data, searched: Data, held: Array, options: Options
    ) -> None:
        searched.align_signs()
        if whole is not searched:
            whole.negate(np.sign(searched.scale))
        self.names, self.whole, self.searched, self.options = names, whole, searched, options
        self.unseen = None if held is None else Rows(held, like=searched)

    def ranking(self, notes: list[str]) -> Ranking:
        options, library = self.options, Library(self.options.grammar)
        if not library.makes_graphs:
            raise SynthError(f"the grammar `{label(options.grammar)}` makes no graphs from lists of nodes")
        search = Search(library, self.searched, options.keep_order, options.timeout, options.report)
        motifs = sorted(map(self._motif, search.run()[:MOST_RANKED]), key=lambda finding: finding.score)
        distinct = self._distinct(motifs)
        plain = [
            self._finding(name, None, None, field, bits) for name, field, bits in baselines(self.searched)
        ]
        findings = sorted(plain + distinct, key=lambda finding: finding.score)
        return Ranking(self.names, findings, [*notes, *self._remarks()], not search.was_cut_short)

    def _remarks(self) -> Iterator[str]:
        whole, names = self.whole, np.array(self.names)
        if whole.flipped:
            yield f"taken as reversed, for shared weights: {_listed(names[whole.scale < 0])}"
        strengths, axes = np.linalg.eigh(as_correlation(whole.scatter))
        if whole.count > 2 * whole.columns and strengths[0] < max(SINGULAR * strengths[1], 1e-10):
            tied = names[abs(axes[:, 0]) > 0.1 * abs(axes[:, 0]).max()]
            yield f"warning: each of {_listed(tied)} follows from the others; --exclude one"

    def _motif(self, structure: Structure) -> Finding:
        program, shape, _ = template = structure.template
        term = readable(program.term, types.function([shape.type], types.GRAPH), self.options.grammar)
        if isinstance(bare := eta_reduce(term), Name) or not isinstance(term, Lambda):
            name = show_program(bare)
        else:
            name = show_program(term.body, [term.hint])
        given = shape.holding([self.names[column] for column in structure.order])
        return self._finding(
            name, show_program(term), given, structure.field, template.bits + structure.order_bits
        )

    def _finding(self, name: str, program: str | None, given: Any, field: Field, bits: float) -> Finding:
        self.options.report(f"scoring {name}")
        held_out = None
        if self.unseen is not None:
            held_out = self.unseen.in_own_units(_best_fit(field, self.searched).fit.covariance)
        return Finding(name, program, given, field.as_graph(), bits, _best_fit(field, self.whole), held_out)

    def _distinct(self, motifs: Sequence[Finding]) -> list[Finding]:
        """Of graphs that fit alike and score about the same, the smallest. Unused extras are left out."""
        kept: list[Finding] = []
        for new in motifs:
            apart = [self._apart(new, old) for old in kept]
            if min(apart, default=inf) < SAME_FIT:
                if new.score - (old := kept[at := apart.index(min(apart))]).score < CLOSE:
                    small, large = (new, old) if _size(new) < _size(old) else (old, new)
                    larger = (large.name,) if _size(large) > _size(small) else ()
                    kept[at] = small._replace(alike=(*old.alike, *larger))
            elif not any(
                nats < NEARLY_SAME_FIT and _size(new) > _size(old) and new.score - old.score > CLOSE
                for old, nats in zip(kept, apart, strict=True)
            ):
                kept.append(new)
        return kept

    def _apart(self, one: Finding, other: Finding) -> float:
        ours, theirs = one.scored.fit.covariance, other.scored.fit.covariance
        return self.whole.count / 2 * (deviance(ours, theirs) - deviance(theirs, theirs))


def _size(finding: Finding) -> int:
    return len(finding.graph.edges) + finding.graph.latent.bit_count()


def _best_fit(field: Field, data: Data) -> Scored:
    """The complete graph needs no fitting."""
    if field.size > field.observed or len(field.edges) < comb(field.size, 2):
        return min(both_fits(field, data), key=lambda each: each.bits)
    covariance = data.completed(data.correlation)
    return scored(Fit(covariance, np.linalg.inv(covariance), comb(data.columns + 1, 2)), False, data)
