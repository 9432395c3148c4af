"""Other programs that do as one does on the examples.

Banks keep one program of each behaviour, so they hide these. But the goal is tested before any merging, so
making each part of the program a goal in turn finds the other ways to compute that part.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import islice, permutations
from typing import NamedTuple

from synth.base import terms, types
from synth.base.task import Example, Failure, spread
from synth.base.terms import Lambda, Term, Var, in_lambdas, spine, without_lambdas
from synth.base.types import Type
from synth.domains.builtin import size
from synth.kernel.steps import UNLIMITED, Derivation, LimitReached
from synth.language.evaluator import Evaluator
from synth.language.inference import Inference
from synth.search.banks import Banks, Policy
from synth.search.limits import Limits, Stop, Stopped, Watch
from synth.search.outcome import Outcome
from synth.search.productions import Productions
from synth.search.shared_limits import SharedLimits
from synth.search.tactics import GiveUp, request_for, tidied
from synth.search.tuning import TUNING


class Variant(NamedTuple):
    program: Term
    is_padded: bool  # it only wraps some part in a step that the examples do not show
    is_deduced: bool = False  # by a tactic


def variants(
    program: Term,
    type_: Type,
    productions: Productions,
    examples: Sequence[Example],
    trials: Sequence[Example],
    shared: SharedLimits,
    effort: float,
) -> Iterator[Variant]:
    """They pass some of the examples, and have yet to be tried on the rest. `trials` tell functions apart."""
    parameters, _ = types.signature(type_)
    evaluator = Evaluator(productions.semantics)
    body = without_lambdas(terms.with_parameters(program, len(parameters)))[0]
    examples = spread(examples, TUNING.variant_examples)
    yield from (
        Variant(in_lambdas(other, len(parameters)), False) for other in _on_other_inputs(body, parameters)
    )
    if productions.grammar.leaves_to_tactics(type_):
        return
    for part, rebuilt in islice(_parts(body, lambda whole: whole), TUNING.most_parts):
        function, inference = in_lambdas(part, len(parameters)), Inference(productions.grammar.types)
        result = inference.unifier.resolve(inference.type_of(part, [("x", each) for each in parameters]))
        goals = [replace(example, output=evaluator.run(function, example.inputs)) for example in examples]
        fails = any(isinstance(goal.output, Failure) for goal in goals)
        if shared.stop or fails or result not in productions.types:
            continue
        search = partial(_ways, productions, types.function(parameters, result), goals, trials)
        budget = int(effort * (TUNING.whole_budget if part is body else TUNING.part_budget))
        for way in shared.run(search, budget).programs:
            other = without_lambdas(way)[0]
            yield Variant(in_lambdas(rebuilt(other), len(parameters)), part in terms.subterms(other))


def deduced_variants(
    program: Term, type_: Type, productions: Productions, examples: Sequence[Example], shared: SharedLimits
) -> list[Variant]:
    """Those that the domains' tactics offer."""
    search = partial(_deduced, program, type_, productions, spread(examples, TUNING.tactic_examples))
    found = [] if shared.stop else shared.run(search, TUNING.rivals_budget).programs
    return [Variant(other, False, True) for other in found]


def _deduced(
    answer: Term, type_: Type, own: Productions, examples: Sequence[Example], limits: Limits
) -> Outcome:
    watch, spent, most = Watch(limits), 0, limits.budget or UNLIMITED

    def tick() -> None:
        nonlocal spent
        watch.tick()
        if (spent := min(spent + TUNING.effort_a_tick, most)) == most:
            raise GiveUp

    request = request_for(type_, examples, tick)
    is_small = size(*(value for row in request.inputs for value in row)) <= TUNING.tactic_size
    ways = [way for domain in own.semantics.vocabulary.domains for way in domain.rivals if is_small]
    found = []
    with suppress(GiveUp, Stopped):
        for program in filter(None, (own.grammar.as_meant(p) for way in ways for p in way(request, answer))):
            found.append(tidied(program, type_, own))
    return Outcome(Stop.SOLVED, found, spent, watch.seconds)


def _on_other_inputs(body: Term, parameters: Sequence[Type]) -> Iterator[Term]:
    """Banks keep only one of two inputs that are equal in every example."""
    for (old, old_type), (new, new_type) in permutations(enumerate(reversed(parameters)), 2):

        def swapped(leaf: Term, depth: int, old: int = old, new: int = new) -> Term:
            return Var(new + depth) if leaf == Var(old + depth) else leaf

        if old_type == new_type and terms.uses(body, old):
            yield terms.replace_leaves(body, swapped)


def _parts(term: Term, rebuilt: Callable[[Term], Term]) -> Iterator[tuple[Term, Callable[[Term], Term]]]:
    """A term and the calls in it, outside any function, each with a way to put another in its place."""
    yield term, rebuilt
    for argument, inside in terms.arguments_in_place(term, rebuilt):
        if spine(argument)[1] and not isinstance(argument, Lambda):
            yield from _parts(argument, inside)


def _ways(
    productions: Productions, type_: Type, goals: Sequence[Example], trials: Sequence[Example], limits: Limits
) -> Outcome:
    (parameters, result), semantics, watch = types.signature(type_), productions.semantics, Watch(limits)
    found: list[Term] = []

    def collect(derivation: Derivation, _: int) -> None:
        found.append(banks.term(derivation))
        if len(found) == TUNING.most_variants:
            raise LimitReached

    policy = Policy(TUNING.variant_probes, limits.budget or UNLIMITED)
    if productions.prunes and semantics.prunes(result):
        policy = policy._replace(pace=TUNING.pace, slack=0)
    banks = Banks(productions, type_, goals, policy, watch.tick, report=collect)
    for number, trial in enumerate(trials):
        for value, parameter in zip(trial.inputs, parameters, strict=True):
            if semantics[parameter].bulk(value) <= 1:
                banks.probes.add_computed(number % len(goals), value, parameter)
    with closing(banks):
        with suppress(LimitReached, Stopped):
            list(banks.levels())
        return Outcome(Stop.SOLVED, found, banks.engine.candidates, watch.seconds)
