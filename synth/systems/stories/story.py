"""Stories: facts about named things, and questions on them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from synth.base.errors import Place, SynthError

Answer = str | tuple[str, ...]


class Question(NamedTuple):
    ask: str
    about: tuple[str, ...]
    answer: Answer | None
    place: Place

    @property
    def symbols(self) -> tuple[str, ...]:
        return (self.answer,) if isinstance(self.answer, str) else self.answer or ()


class Story(NamedTuple):
    nodes: tuple[str, ...]
    edges: tuple[tuple[str, str, str], ...]  # start, relation and end
    questions: tuple[Question, ...]
    place: Place


class Asked(NamedTuple):
    story: Story
    question: Question


class Form(NamedTuple):
    """What the questions of one kind, and their answers, look like."""

    arguments: int
    labels: tuple[str, ...] | None  # None if the answers are nodes
    longest: int | None  # of the answers, if they are sequences

    def __str__(self) -> str:
        if self.labels is None:
            return "one of the nodes" if self.longest is None else "a sequence of nodes"
        return f"{'one' if self.longest is None else 'a sequence'} of {len(self.labels)} labels"


def by_ask(stories: Sequence[Story]) -> dict[str, list[Asked]]:
    groups: dict[str, list[Asked]] = {}
    for story in stories:
        for question in story.questions:
            groups.setdefault(question.ask, []).append(Asked(story, question))
    return groups


def check_spelling(kind: str, uses: Iterable[tuple[str, Place]]) -> None:
    """`Mouse` beside `mouse` may be one thing or two, and either guess would pass unseen."""
    first: dict[str, str] = {}
    for name, place in uses:
        if (other := first.setdefault(name.casefold(), name)) != name:
            cause = f"the {kind} `{other}` and `{name}` differ only in capitals"
            raise SynthError(f"{cause}; spell them alike, or rename one", place)


def need_answers(stories: Sequence[Story]) -> None:
    for story in stories:
        for question in story.questions:
            if question.answer is None:
                raise SynthError(f"the question `{question.ask}` has no answer", question.place)


def check_arguments(question: Question, arguments: int) -> None:
    if len(question.about) != arguments:
        cause = f"this `{question.ask}` question is about {len(question.about)} of the nodes"
        raise SynthError(f"{cause}, and those learned from are about {arguments}", question.place)


def form_of(asked: Sequence[Asked], as_labels: bool = False) -> Form:
    """Worked out from the answers. They are nodes if each is in its own story."""
    arguments = len(asked[0].question.about)
    symbols = [(symbol, story, question) for story, question in asked for symbol in question.symbols]
    strangers = [(symbol, question) for symbol, story, question in symbols if symbol not in story.nodes]
    for _, question in asked:
        check_arguments(question, arguments)
    only_capitals = all(symbol.casefold() in map(str.casefold, story.nodes) for symbol, story, _ in symbols)
    if strangers and (2 * len(strangers) < len(symbols) or only_capitals) and not as_labels:
        symbol, question = strangers[0]
        most = f"most answers to `{question.ask}` are nodes of theirs"
        mend = "mend it, or pass --labels if the answers are a fixed set of words"
        raise SynthError(f"`{symbol}` is not in this story, though {most}; {mend}", question.place)
    labels = tuple(sorted({symbol for symbol, _, _ in symbols})) if strangers or as_labels else None
    if strangers and not as_labels:
        check_spelling("answers", ((symbol, question.place) for symbol, _, question in symbols))
    is_sequence = any(isinstance(question.answer, tuple) for _, question in asked)
    return Form(arguments, labels, max(len(q.symbols) for _, q in asked) if is_sequence else None)
