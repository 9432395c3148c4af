"""From data to ranked structures, the baselines among them, and a verdict."""

from collections.abc import Callable, Sequence
from math import comb, log
from typing import Any, NamedTuple

import numpy as np

from synth.discover.baselines import baselines
from synth.discover.data import Array, Data, Rows, deviance
from synth.discover.fields import Field, Fit
from synth.discover.programs import Library
from synth.discover.scoring import Scored, both_fits, scored
from synth.discover.search import Search, Structure
from synth.language import types
from synth.language.grammar import Grammar
from synth.language.graph import Graph
from synth.language.printer import show_program
from synth.language.terms import Lambda, Name, eta_reduce
from synth.solving.conclusion import readable

CLEAR_LEAD = 6.0  # bits
MOST_RANKED = 12  # of the grammar's structures
SAME_MODEL = 0.5  # nats by which two fits differ on as many rows as there are


class Options(NamedTuple):
    keep_order: bool = False
    held_out: float = 0.2
    timeout: float | None = None
    seed: int = 0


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


class Ranking(NamedTuple):
    findings: list[Finding]
    data: Data
    is_complete: bool

    def verdict(self) -> tuple[str, str]:
        """`motif`, `baseline` or `unclear`; and that in a sentence."""
        best, *rest = self.findings
        motif = next((f for f in self.findings if f.program), None)
        if best.program is None and (motif is None or motif.score - best.score >= CLEAR_LEAD):
            lead = f", {motif.score - best.score:,.0f} bits ahead of the best motif" if motif else ""
            return "baseline", f"no motif explains this data: the baseline `{best.name}` wins{lead}"
        if close := [f"`{f.name}`" for f in rest if f.score - best.score < CLEAR_LEAD]:
            return "unclear", f"the data cannot tell `{best.name}` from {', '.join(close)}"
        return "motif", f"`{best.name}` wins, {rest[0].score - best.score:,.0f} bits ahead of `{rest[0].name}`"


def from_rows(
    names: Sequence[str], values: Array, grammar: Grammar, options: Options, report: Callable[[str], None]
) -> Ranking:
    """Search sees only the rows that are not held out. What it finds is then scored on all of them."""
    values = np.array(values, float)
    is_held = np.random.default_rng(options.seed).permutation(len(values)) < int(options.held_out * len(values))
    rest = values[~is_held]
    if not is_held.any() or not (np.fmax.reduce(rest) > np.fmin.reduce(rest)).all():
        whole = Rows(values)
        return _ranking(names, whole, whole, None, grammar, options, report)
    return _ranking(names, Rows(values), Rows(rest), values[is_held], grammar, options, report)


def from_covariance(
    names: Sequence[str], matrix: Array, count: int, grammar: Grammar, options: Options, report: Callable[[str], None]
) -> Ranking:
    data = Data(np.array(matrix, float), count)
    return _ranking(names, data, data, None, grammar, options, report)


def _ranking(
    names: Sequence[str],
    whole: Data,
    searched: Data,
    held: Array | None,
    grammar: Grammar,
    options: Options,
    report: Callable[[str], None],
) -> Ranking:
    searched.align_signs()
    if whole is not searched:
        whole.negate(np.sign(searched.scale))
    unseen = None if held is None else Rows(held, like=searched)

    def finding(name: str, program: str | None, given: Any, field: Field, bits: float) -> Finding:
        report(f"scoring {name}")
        fits = _fits(name if program is None else None, field, whole)
        best, held_out = min(range(len(fits)), key=lambda way: fits[way].bits), None
        if unseen is not None:
            held_out = unseen.in_own_units(_fits(name if program is None else None, field, searched)[best].fit.covariance)
        return Finding(name, program, given, field.as_graph(), bits, fits[best], held_out)

    def described(structure: Structure) -> Finding:
        template = structure.template
        term = readable(template.program.term, types.function([template.shape.type], types.GRAPH), grammar)
        if isinstance(bare := eta_reduce(term), Name) or not isinstance(term, Lambda):
            name = show_program(bare)
        else:
            name = show_program(term.body, [term.hint])
        given = template.shape.holding([names[column] for column in structure.order])
        return finding(name, show_program(term), given, structure.field, template.bits + structure.order_bits)

    search = Search(Library(grammar), searched, options.keep_order, options.timeout, report)
    motifs = sorted(map(described, search.run()[:MOST_RANKED]), key=lambda f: f.score)
    plain = [finding(name, None, None, field, bits) for name, field, bits in baselines(searched)]
    distinct = [f for at, f in enumerate(motifs) if not any(_is_same(f, other, whole) for other in motifs[:at])]
    return Ranking(sorted(plain + distinct, key=lambda f: f.score), whole, not search.ran_out_of_time)


def _fits(baseline: str | None, field: Field, data: Data) -> list[Scored]:
    if baseline == "full":
        covariance = data.completed(data.correlation)
        return [scored(Fit(covariance, np.linalg.inv(covariance), comb(data.columns + 1, 2)), False, data)]
    return both_fits(field, data)


def _is_same(one: Finding, other: Finding, data: Data) -> bool:
    """Different graphs can give the columns one distribution, and then only the shorter is worth a line."""
    ours, theirs = one.scored.fit.covariance, other.scored.fit.covariance
    return data.count / 2 * (deviance(ours, theirs) - deviance(theirs, theirs)) < SAME_MODEL
