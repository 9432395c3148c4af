"""How other tools' files say that a node is latent."""

from collections.abc import Mapping
from typing import Any

from synth.base.errors import SynthError

MARKS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def is_latent(name: str, attributes: Mapping[Any, object]) -> bool:
    """By its `latent` attribute or, if it has none, as in the short notation."""
    mark = next((value for key, value in attributes.items() if str(key).lower() == "latent"), None)
    if mark is None or mark == "":
        return name.startswith("_")
    if str(mark).lower() not in MARKS:
        raise SynthError(f"`latent` is true or false, and the node `{name}` has `{mark}`")
    return MARKS[str(mark).lower()]
