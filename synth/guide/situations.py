"""What the network scores: each option of each kind of choice. Training and advice must name them alike."""

from typing import NamedTuple

from synth.language.cost import Choice


class Situation(NamedTuple):
    is_inner: bool
    type: str
    options: tuple[str, ...]

    @staticmethod
    def of(choice: Choice) -> "Situation":
        return Situation(choice.is_inner, str(choice.type), choice.options)

    def column(self, name: str) -> "Column":
        return Column(self.is_inner, self.type, name)


class Column(NamedTuple):
    """An option where a value of some type is needed. The network gives each a score."""

    is_inner: bool
    type: str
    name: str
