"""From data to ranked structures, the baselines among them, and a verdict."""

from collections.abc import Callable, Sequence
from math import comb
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

CLEAR_LEAD = 6.0  # bits
MOST_RANKED = 12  # of the grammar's structures
SAME_FIT, NEARLY_SAME_FIT = 0.5, 4.0  # nats by which two fits differ, on as many rows as there are
COPY = 1 - 1e-9  # a correlation
FAR_FROM_A_COVARIANCE = 0.25  # the share of a matrix's eigenvalues, by size, that are negative


class Options(NamedTuple):
    grammar: Grammar
    keep_order: bool = False
    held_out: float = 0.2
    timeout: float | None = None
    seed: int = 0
    report: Callable[[str], None] = lambda _: None


class Finding(NamedTuple):
    name: str
    program: str | None  # None for a baseline
    input: Any  # the columns' names, as the program takes them
    graph: Graph  # observed node n is column n, from 1
    structure_bits: float
    scored: Scored
    held_out: float | None

    @property
    def score(self) -> float:
        return self.structure_bits + self.scored.bits

    @property
    def weights(self) -> str:
        return "shared" if self.scored.is_shared else "free"


class Ranking(NamedTuple):
    names: Sequence[str]
    findings: list[Finding]
    notes: list[str]

    def verdict(self) -> tuple[str, str]:
        """`motif`, `baseline` or `unclear`; and that in a sentence."""
        best, *rest = self.findings
        motif = next((f for f in self.findings if f.program), None)
        if best.program is None and (motif is None or motif.score - best.score >= CLEAR_LEAD):
            lead = f", {motif.score - best.score:,.0f} bits ahead of the best motif" if motif else ""
            return "baseline", f"no motif is supported: the baseline `{best.name}` wins{lead}"
        rivals = [f for f in rest if f.graph != best.graph]
        if close := [f"`{f.name}`" for f in rivals if f.score - best.score < CLEAR_LEAD]:
            return "unclear", f"the data cannot tell `{best.name}` from {', '.join(close)}"
        lead = f"{rivals[0].score - best.score:,.0f} bits ahead of `{rivals[0].name}`"
        return "motif" if best.program else "baseline", f"`{best.name}` wins, {lead}"


def from_rows(names: Sequence[str], rows: Sequence[Sequence[float]], options: Options) -> Ranking:
    """Search sees only the rows that are not held out. What it finds is then scored on all of them."""
    values = np.array(rows, float)
    is_held = np.random.default_rng(options.seed).permutation(len(values)) < int(
        options.held_out * len(values)
    )
    rest, whole = values[~is_held], Rows(values)
    if is_held.any() and (np.fmax.reduce(rest) > np.fmin.reduce(rest)).all():
        return _Judge(names, whole, Rows(rest), values[is_held], options).ranking([])
    notes = ["no rows are held out, since some column would be constant in the rest"] * bool(is_held.any())
    return _Judge(names, whole, whole, None, options).ranking(notes)


def from_covariance(
    names: Sequence[str], rows: Sequence[Sequence[float]], count: int, options: Options
) -> Ranking:
    strengths, axes = np.linalg.eigh(as_correlation(np.array(rows, float)))
    if -strengths.clip(max=0).sum() > FAR_FROM_A_COVARIANCE * abs(strengths).sum():
        raise SynthError(
            "this matrix is far from any covariance; its largest entries should be on the diagonal"
        )
    notes = ["the matrix is not a covariance, so its negative eigenvalues are set to 0"] * bool(
        strengths[0] < -1e-6
    )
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
        distinct = [
            f for at, f in enumerate(motifs) if not any(self._adds_nothing(f, b) for b in motifs[:at])
        ]
        plain = [
            self._finding(name, None, None, field, bits) for name, field, bits in baselines(self.searched)
        ]
        for one, other in np.argwhere(np.triu(abs(as_correlation(self.whole.scatter)) > COPY, 1))[:5]:
            notes.append(f"warning: `{self.names[other]}` only repeats `{self.names[one]}`; --exclude one")
        if search.ran_out_of_time:
            notes.append("warning: time ran out, so fewer structures were tried; raise --timeout")
        return Ranking(self.names, sorted(plain + distinct, key=lambda finding: finding.score), notes)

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
        fits, held_out = _fits(field, self.whole), None
        best = min(range(len(fits)), key=lambda way: fits[way].bits)
        if self.unseen is not None:
            held_out = self.unseen.in_own_units(_fits(field, self.searched)[best].fit.covariance)
        return Finding(name, program, given, field.as_graph(), bits, fits[best], held_out)

    def _adds_nothing(self, finding: Finding, better: Finding) -> bool:
        """A graph may fit just as a better one does, or be that one with extra parts that go unused."""
        ours, theirs = finding.scored.fit.covariance, better.scored.fit.covariance
        apart = self.whole.count / 2 * (deviance(ours, theirs) - deviance(theirs, theirs))
        has_extras = len(finding.graph.edges) > len(better.graph.edges)
        pays_for_them = finding.score - better.score > CLEAR_LEAD / 2
        return apart < (NEARLY_SAME_FIT if has_extras and pays_for_them else SAME_FIT)


def _fits(field: Field, data: Data) -> list[Scored]:
    """The complete graph needs no fitting."""
    if field.size > field.observed or len(field.edges) < comb(field.size, 2):
        return both_fits(field, data)
    covariance = data.completed(data.correlation)
    return [scored(Fit(covariance, np.linalg.inv(covariance), comb(data.columns + 1, 2)), False, data)]
