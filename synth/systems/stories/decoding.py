"""The answers to a batch of stories, as a network gives them a symbol at a time."""

from collections.abc import Sequence

from synth.systems.stories.encoding import Encoded
from synth.systems.stories.story import Answer, Form


class Decoding:
    def __init__(self, encoded: Sequence[Encoded], form: Form) -> None:
        self._encoded, self._longest = encoded, form.longest
        self._sequences: list[list[str]] = [[] for _ in encoded]
        self.unfinished = dict.fromkeys(range(len(encoded)))

    def add(self, number: int, option: int) -> bool:
        """Whether that story's answer goes on. The option after its last means the end."""
        story, sequence = self._encoded[number], self._sequences[number]
        sequence += story.options[option : option + 1]
        # A larger story may have a longer answer than any that was learned from.
        room = 1 if self._longest is None else self._longest + story.nodes
        goes_on = option < len(story.options) and len(sequence) < room
        if not goes_on:
            del self.unfinished[number]
        return goes_on

    def answers(self) -> list[Answer]:
        return [sequence[0] if self._longest is None else tuple(sequence) for sequence in self._sequences]
