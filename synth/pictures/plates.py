"""What a picture shows, before it is drawn."""

from collections.abc import Sequence
from typing import NamedTuple

from synth.formats.calls import Output
from synth.learning.learn import Round


class Panel(NamedTuple):
    title: str
    output: Output | None
    captions: Sequence[str] = ()


class Plate(NamedTuple):
    """It has panels, or the rounds of a learning run."""

    title: str
    lines: Sequence[str]
    panels: Sequence[Panel] = ()
    rounds: Sequence[Round] = ()
