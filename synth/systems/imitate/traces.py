"""Demonstrations: drawing them, and replaying them in their world to see what the demonstrator saw."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from synth.base.errors import Place, SynthError, located
from synth.systems.imitate.episodes import Episode, guarded
from synth.systems.imitate.world import Step, World

MOST_DEPTH = 20
MOST_OPERATIONS = 50_000


class Call(NamedTuple):
    program: str
    steps: list["str | Call"]


class Trace(NamedTuple):
    arguments: list[Any]
    steps: list[str | Call]
    full: bool  # whether it shows its calls
    observations: list[tuple[int, ...]]  # before each operation, and after the last
    output: Any
    place: Place | None = None


def operations_in(steps: Iterable[str | Call]) -> Iterator[str]:
    for step in steps:
        yield from operations_in(step.steps) if isinstance(step, Call) else [step]


def calls_in(steps: Iterable[str | Call], depth: int = 1) -> Iterator[tuple[int, Call]]:
    for step in steps:
        if isinstance(step, Call):
            yield depth, step
            yield from calls_in(step.steps, depth + 1)


def flattened(trace: Trace) -> Trace:
    return trace._replace(steps=list(operations_in(trace.steps)), full=False)


def replay(episode: Episode, steps: Iterable[Step], full: bool) -> Trace:
    observations = [episode.observe()]

    def carried_out(given: Iterable[Step], depth: int) -> Iterator[str | Call]:
        if depth > MOST_DEPTH:
            raise SynthError(f"step {len(observations)}: calls are nested more than {MOST_DEPTH} deep")
        for step in given:
            if not isinstance(step, str):
                if not (isinstance(step, tuple | list) and len(step) == 2 and not isinstance(step[1], str)):
                    raise SynthError(
                        f"{step!r:.60} is not an operation, or a pair of a name and a list of steps"
                    )
                yield Call(str(step[0]), list(carried_out(step[1], depth + 1)))
                continue
            if len(observations) > MOST_OPERATIONS:
                raise SynthError(f"a trace has at most {MOST_OPERATIONS:,} operations")
            try:
                episode.act(step)
                observations.append(episode.observe())
            except SynthError as error:
                raise SynthError(f"step {len(observations)}: {error.cause}", error.place) from None
            yield step

    done = list(carried_out(steps, 0))
    return Trace(episode.arguments, done, full, observations, episode.output())


def demonstrations(
    world: type[World], sizes: Sequence[int], count: int, full: int, seed: int
) -> Iterator[Trace]:
    """The sizes take turns, the largest first, and the first traces are the full ones."""
    if world.draw is World.draw or world.demonstrate is World.demonstrate:
        raise SynthError(f"the world `{world.name}` needs `draw` and `demonstrate` to give demonstrations")
    chance, turns = Random(seed), sorted(sizes, reverse=True)
    for number in range(count):
        with guarded(world, ""):
            arguments = world.draw(turns[number % len(turns)], chance)
        with located(None, f"`draw` gave {arguments!r:.60}"), guarded(world):
            episode = Episode(world, arguments)
        with located(None, f"`demonstrate` on {arguments!r:.60}"), guarded(world):
            trace = replay(episode, episode.world.demonstrate(), full=True)
        yield trace if number < full else flattened(trace)
