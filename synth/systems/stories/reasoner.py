"""A trained model: one network for each kind of question."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from synth.base.errors import SynthError, unknown
from synth.neural.arrays import Array, Layers, Weights
from synth.neural.model_file import opened_model, save_model
from synth.systems.stories.network import Design, encode, in_batches
from synth.systems.stories.story import Answer, Form, Story, by_ask, check_arguments

KIND = "stories"


class Network(NamedTuple):
    design: Design
    weights: Weights


class Reasoner(NamedTuple):
    networks: Mapping[str, Network]

    def answers(self, stories: Sequence[Story]) -> list[list[Answer]]:
        """For each story, the answers to its questions."""
        check_known(stories, {ask: network.design for ask, network in self.networks.items()})
        found: dict[str, Iterator[Answer]] = {}
        for ask, asked in by_ask(stories).items():
            design, weights = self.networks[ask]
            batches = in_batches(design, [encode(design, one) for one in asked])
            found[ask] = iter([answer for batch in batches for answer in batch.answers(Layers(weights))])
        return [[next(found[question.ask]) for question in story.questions] for story in stories]

    def save(self, path: Path) -> None:
        questions = []
        weights: dict[str, Array] = {}
        for number, (ask, (design, own)) in enumerate(self.networks.items()):
            questions.append({"ask": ask} | design._asdict() | {"form": design.form._asdict()})
            weights |= {f"{number}.{name}": weight for name, weight in own.items()}
        save_model(path, KIND, {"questions": questions}, weights)

    @staticmethod
    def load(path: Path) -> "Reasoner":
        networks = {}
        with opened_model(path, KIND) as file:
            for number, saved in enumerate(file.header["questions"]):
                arguments, labels, longest = (saved["form"][key] for key in Form._fields)
                form = Form(int(arguments), labels if labels is None else tuple(labels), longest)
                design = Design(form, tuple(saved["relations"]), int(saved["state"]), int(saved["steps"]))
                networks[saved["ask"]] = Network(design, file.weights(design.shapes(), f"{number}."))
        return Reasoner(networks)


def check_known(stories: Sequence[Story], designs: Mapping[str, Design]) -> None:
    """A network has weights only for the questions and relations that it was trained on."""
    for story in stories:
        for question in story.questions:
            if (design := designs.get(question.ask)) is None:
                cause = unknown("question", question.ask, designs)
                raise SynthError(f"{cause} (the model knows those that it was trained on)", question.place)
            check_arguments(question, design.form.arguments)
            for _, relation, _ in story.edges:
                if relation not in design.relations:
                    cause = unknown("relation", relation, design.relations)
                    raise SynthError(f"{cause} (the model knows those that it was trained on)", story.place)


def is_right(answer: Answer, expected: Answer | None) -> bool:
    """A lone symbol is the same as a sequence of it alone."""
    return answer == expected or answer == (expected,) or (answer,) == expected
