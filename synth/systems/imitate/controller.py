"""A trained controller. It operates, calls and returns, with one recurrent state for each open call."""

from pathlib import Path
from typing import NamedTuple

from synth.base.errors import SynthError
from synth.neural.arrays import Weights
from synth.neural.model_file import opened_model, save_model
from synth.systems.imitate.episodes import Episode
from synth.systems.imitate.network import MAIN, Design, Network
from synth.systems.imitate.traces import Call, Trace, operations_in
from synth.systems.imitate.world import World

KIND = "controller"
DEEPEST = 200
STEPS_AN_OPERATION, SPARE_STEPS = 10, 200  # the limit, beside a trace


class Run(NamedTuple):
    steps: list[str | Call]
    failure: str | None
    is_endless: bool = False


class Controller(NamedTuple):
    design: Design
    weights: Weights

    def run(self, episode: Episode, most_steps: int) -> Run:
        """Always by the likeliest decision, and with a real stack."""
        design, network, whole = self.design, Network(self.weights), Call("", [])
        calls, states = [whole], [network.starts[[MAIN]]]
        features = design.features([episode.observe()])
        for step in range(1, most_steps + 1):
            thought = network.think(features, states[-1])
            decision, states[-1] = int(thought.chances.argmax()), thought.after
            if decision == design.returning:
                del calls[-1], states[-1]
                if not calls:
                    return Run(whole.steps, None)
            elif (program := decision - len(design.operations)) >= 0:
                if len(calls) > DEEPEST:
                    return Run(whole.steps, f"at step {step:,} its calls are more than {DEEPEST} deep")
                calls[-1].steps.append(call := Call(design.programs[program], []))
                calls.append(call)
                states.append(network.starts[[1 + program]])
            else:
                try:
                    episode.act(design.operations[decision])
                except SynthError as error:
                    return Run(whole.steps, f"at step {step:,}, {error.cause}")
                calls[-1].steps.append(design.operations[decision])
                features = design.features([episode.observe()])
        return Run(whole.steps, f"it has not ended after {most_steps:,} steps", is_endless=True)

    def attempt(self, world: type[World], trace: Trace) -> tuple[str | None, bool]:
        """Why it fails to give a trace's output, if it does; and whether it gives the same operations."""
        episode = Episode(world, trace.arguments)
        steps, failure, _ = self.run(episode, STEPS_AN_OPERATION * len(trace.observations) + SPARE_STEPS)
        if failure is not None:
            return failure, False
        output = episode.output()
        fault = f"it gives {output!s:.40}, not {trace.output!s:.40}" if output != trace.output else None
        return fault, [*operations_in(steps)] == [*operations_in(trace.steps)]

    def check(self, world: type[World]) -> None:
        design = self.design
        if world.name != design.world:
            raise SynthError(f"the controller is for the world `{design.world}`, not `{world.name}`")
        if (tuple(world.senses), set(world.operations) >= set(design.operations)) != (design.senses, True):
            raise SynthError(
                f"the senses or operations of `{world.name}` have changed since this was trained"
            )

    def save(self, path: Path) -> None:
        save_model(path, KIND, self.design._asdict(), self.weights)

    @staticmethod
    def load(path: Path) -> "Controller":
        with opened_model(path, KIND) as file:
            world, senses, operations, programs, state, hidden = (file.header[key] for key in Design._fields)
            names = (tuple(map(str, operations)), tuple(map(str, programs)))
            design = Design(str(world), tuple(map(int, senses)), *names, int(state), int(hidden))
            return Controller(design, file.weights(design.shapes()))
