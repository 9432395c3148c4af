"""What `check` finds of a task, and of a program offered for it. The keys are those of --json."""

from collections.abc import Callable
from functools import partial
from typing import Any

from synth.base.errors import Place, located
from synth.base.task import Task
from synth.base.terms import Term
from synth.language.cost import CostModel
from synth.language.grammar import Grammar
from synth.solving.catalog import label
from synth.solving.diagnosis import diagnose
from synth.solving.overrun import within
from synth.solving.solve import Update, solve_task
from synth.solving.strategy import Settings
from synth.solving.verifier import Verifier

SEARCH_KEYS = ("status", "program", "bits", "bits_reached", "candidates")


def check_task(
    task: Task,
    grammar: Grammar,
    text: str | None,
    settings: Settings,
    searches: bool,
    on_update: Callable[[Update], None],
) -> dict[str, Any]:
    """If it `searches`, a program that fits is set beside what search finds."""
    verifier = Verifier.plain(task, grammar)
    finding: dict[str, Any] = {
        "name": task.name,
        "status": "valid",
        "type": str(task.type),
        "grammar": label(grammar),
        **task.options,
        "examples": len(task.examples),
        "tests": len(task.tests),
        "message": None,
    }
    if text is not None:
        with located(Place("--program")):
            program = grammar.read_program(text, task.type)
        finding |= within(settings.limits, "the program ran", task.place, partial(_tried, program, verifier))
        if searches and finding["status"] != "wrong":
            result = solve_task(task, grammar, settings, on_update)
            lines = partial(diagnose, program, verifier, result, settings.seed)
            message = "\n".join(within(settings.limits, "the two were compared", task.place, lines))
            finding["search"] = {key: getattr(result, key) for key in SEARCH_KEYS} | {"message": message}
    contradiction, _ = verifier.contradiction()
    return finding | ({"status": "contradictory", "message": contradiction} if contradiction else {})


def _tried(program: Term, verifier: Verifier) -> dict[str, Any]:
    task = verifier.task
    examples, tests = verifier.credits(program, task.examples), verifier.credits(program, task.tests)
    status, message = "solved", None
    if min(examples) < 1:
        status, message = "wrong", verifier.first_fault(program, task.examples, examples, "example")
    elif min(tests, default=1) < 1:
        status, message = "overfit", verifier.first_fault(program, task.tests, tests, "test")
    return {
        "status": status,
        "message": message,
        "passed": examples.count(1),
        "tests_passed": tests.count(1),
        "bits": round(CostModel(verifier.grammar, task.examples).bits(program, task.type), 3),
    }
