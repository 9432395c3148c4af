"""From the programs that a search found to a result: the best first, with a verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from synth.base.declarations import show_declarations
from synth.base.errors import plural
from synth.base.task import Task
from synth.base.terms import Lambda, Term, eta_reduce, with_parameters
from synth.base.types import Type, leaves, match, parts, signature, sort_of
from synth.domains.builtin import BUILT_IN
from synth.language.combinators import to_combinators
from synth.language.declaring import declared_in
from synth.language.folds import without_folds
from synth.language.grammar import Grammar
from synth.language.inference import name_variables
from synth.language.plugin_checks import stranded_primitives
from synth.language.printer import in_full, show_program
from synth.search.limits import Stop
from synth.search.outcome import Outcome, likelihood
from synth.solving.catalog import label
from synth.solving.confidence.calibration import confidence, main_doubt
from synth.solving.confidence.evidence import Evidence
from synth.solving.dependencies import dependencies
from synth.solving.result import Candidate, Result
from synth.solving.verifier import Scored, Verifier


def readable(program: Term, type_: Type, grammar: Grammar, combinators: bool = False) -> Term:
    """The inputs by name, and no other variable that is not needed."""
    program = without_folds(program, grammar)
    if combinators or not grammar.lambdas:
        return to_combinators(program)

    def tidied(term: Term) -> Term:
        return Lambda(tidied(term.body)) if isinstance(term, Lambda) else eta_reduce(term)

    tidy = in_full(tidied(with_parameters(program, len(signature(type_)[0]))))
    return name_variables(tidy, grammar.types, type_)


def ranked(programs: Sequence[Scored]) -> list[Scored]:
    """Solutions by description length, with any that list the examples last; then the nearest misses."""
    return sorted(
        programs,
        key=lambda s: (-s.credits.count(1), (s.is_memorised, round(s.bits - s.appeal, 6)) if s.fits else ()),
    )


def conclude(
    verifier: Verifier,
    outcome: Outcome,
    frontier: Sequence[Scored],
    contradiction: str | None,
    evidence: Evidence | None = None,
    min_confidence: float = 0.0,
) -> Result:
    """`evidence` is for the first program, if that fits, and if it passes the tests."""
    task, grammar = verifier.task, verifier.grammar
    tests = verifier.credits(frontier[0].program, task.tests) if frontier else []
    status, message = _verdict(outcome, frontier, tests, verifier)
    found = [Candidate(show_program(s.program), round(s.bits, 3), likelihood(s.credits)) for s in frontier]
    memorised = bool(frontier) and frontier[0].fits and frontier[0].is_memorised
    warnings = (*task.notes, *outcome.notes, *_plugin_warnings(outcome))
    if outcome.stop is not Stop.SOLVED:
        warnings += tuple(stranded_primitives(grammar))
    result = Result(
        name=task.name,
        status="contradictory" if contradiction else status,
        type=str(task.type),
        grammar=label(grammar),
        program=found[0].program if frontier else None,
        passed=frontier[0].credits.count(1) if frontier else 0,
        examples=len(task.examples),
        tests_passed=tests.count(1),
        tests=len(task.tests),
        bits=found[0].bits if frontier else None,
        candidates=outcome.candidates,
        seconds=round(outcome.seconds, 4),
        bits_reached=outcome.cost_reached,
        message=contradiction or message,
        warnings=tuple(dict.fromkeys(warnings)),
        memorised=memorised,
        raised={name: tally.raised for name, tally in outcome.tallies.items() if tally.raised},
        options=task.options,
        task=task.sample(),
        frontier=tuple(found),
    )
    if result.fits and task.is_whole:
        result = replace(result, confidence=1.0)
    elif result.fits and evidence:
        result = with_confidence(result, evidence, min_confidence)
    return with_dependencies(result, grammar, [scored.program for scored in frontier])


def stop_of(result: Result) -> Stop:
    """Why its search ended, so that it can be concluded again."""
    return next((stop for stop in Stop if stop.value == result.status), Stop.SOLVED)


def with_confidence(result: Result, evidence: Evidence, least: float) -> Result:
    belief = 0.0 if result.status == "overfit" else confidence(evidence)
    figures = {name: round(float(v), 4) for name, v in evidence._asdict().items() if name != "domain"}
    figures["untested"] = confidence(evidence._replace(tests=0))
    result = replace(result, confidence=belief, evidence={"domain": evidence.domain, **figures})
    if result.status != "solved" or belief >= least:
        return result
    message = f"the program fits the examples, but {main_doubt(evidence, result.task)}; add examples"
    return replace(result, status="unsure", message=message)


def with_slip(result: Result, whole: Task, at: int, message: str) -> Result:
    """From the result for the other examples. Only the user can say which is right, so it is not solved."""
    advice = "the program leaves it out; mend it, or if it is right add another example like it"
    return replace(
        result,
        status="unsure" if result.status == "solved" else result.status,
        message="\n".join(filter(None, [message, advice, result.message])),
        examples=len(whole.examples),
        given_up=(at + 1,),
        task=whole.sample(),
    )


def with_dependencies(result: Result, grammar: Grammar, programs: Sequence[Term]) -> Result:
    definitions, primitives = dependencies(grammar, programs)
    own = leaves(result.task.type) if result.task else []
    of_types = [domain.name for domain in grammar.plugins if any(kind.type in own for kind in domain.types)]
    plugins = tuple(dict.fromkeys([*primitives.values(), *of_types]))
    types = show_declarations(declared_in(grammar, result.task.type, programs)) if result.task else ""
    return replace(
        result, types=types or None, definitions=definitions, plugins=plugins, primitives=primitives
    )


def _verdict(
    outcome: Outcome, frontier: Sequence[Scored], tests: list[float], verifier: Verifier
) -> tuple[str, str | None]:
    task = verifier.task
    if frontier and frontier[0].fits:
        if min(tests, default=1) == 1:
            return "solved", None
        fault = verifier.first_fault(frontier[0].program, task.tests, tests, "test")
        advice = "the program fits the examples but not the tests; add an example like the test"
        return "overfit", f"{advice}\n{fault}"
    tried = plural(outcome.candidates, "candidate")
    reasons = {
        Stop.TIMEOUT: f"time ran out after {tried}; check the examples, raise --timeout, "
        "or define a part of the answer in a grammar",
        Stop.BUDGET: f"the budget ran out after {tried}; raise --budget",
        Stop.MEMORY: f"memory ran out after {tried}; raise --max-memory, or lower --jobs",
    }
    # A solution to the consistent examples ends here too, and its message is replaced.
    lines = [outcome.reason or reasons.get(outcome.stop, ""), *_idle_inputs(task, verifier.grammar)]
    if frontier:
        lines.append(verifier.first_fault(frontier[0].program, task.examples, frontier[0].credits, "example"))
    return outcome.stop.value, "\n".join(lines)


def _idle_inputs(task: Task, grammar: Grammar) -> Iterator[str]:
    """Those whose values no entry can look into, so that a program could only hand them on."""
    entries = [entry for entry in grammar.entries.values() if entry.weight and not entry.in_reserve]
    taken = {leaf for e in entries for parameter in signature(e.type)[0] for leaf in leaves(parameter)}
    for number, type_ in enumerate(task.input_types, start=1):
        inmost = parts(type_)[-1]
        is_taken = any(match(leaf, inmost, {}) for leaf in taken)
        if not is_taken and inmost not in parts(task.output_type) and sort_of(inmost) == inmost:
            what = BUILT_IN[inmost].noun
            yield f"no entry of the grammar `{label(grammar)}` takes {what}, which input {number} holds"


def _plugin_warnings(outcome: Outcome) -> Iterator[str]:
    for tally in outcome.tallies.values():
        if tally.raised and (tally.raised == tally.calls or outcome.stop is not Stop.SOLVED):
            share = "all" if tally.raised == tally.calls else f"{tally.raised:,}"
            yield f"{tally.first_error}; it failed on {share} of its {plural(tally.calls, 'call')}"
