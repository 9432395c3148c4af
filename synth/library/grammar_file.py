"""Learned grammars as text that a person may edit, and that compression then adds to.

A ledger at the end of the file records, by fingerprint, the entries and weights that synth wrote. So it can
tell which weights the user changed, and which entries the user removed, whatever has been renamed.
"""

import json
import os
import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass
from math import log2
from pathlib import Path

from synth.language import statements
from synth.language.errors import SynthError
from synth.language.files import bundled, read_text
from synth.language.grammar import DEFAULT_SPECIAL_WEIGHTS, Grammar
from synth.language.printer import show_definition
from synth.language.syntax import parse_file
from synth.language.terms import Name
from synth.language.writing import write
from synth.library.compress import Addition, Growth, Start
from synth.library.expressing import Speaker
from synth.library.fingerprints import fingerprint
from synth.solving.catalog import Catalog

HEADER = (
    "# Learned by synth. You may rename, edit, reweigh or delete entries: compression keeps your changes.\n"
    "# Rename an entry wherever this file uses it."
)
WEIGHTS_HEADING = "# Fitted weights. One that you change stays as you set it."
LEDGER_HEADING = "# What synth wrote, by fingerprint, so that it can tell your changes from its own."
LEDGER = "# ledger 1:"
BITS_WORTH_A_LINE = 0.3  # search rounds its costs, so a weight that has barely moved is not written
TASK_MARK = "task"  # in the ledger, in the place of a weight


@dataclass(frozen=True)
class GrammarFile:
    text: str
    path: Path
    catalog: Catalog

    @staticmethod
    def growing_from(grammar: Grammar, path: Path, catalog: Catalog) -> "GrammarFile":
        """The text that is to become `path`, before anything is added to it."""
        source = Path(grammar.path or bundled("grammars") / f"{grammar.name}.synth")
        text = read_text(source) if source.is_file() else ""
        copy = GrammarFile(text, path, catalog)
        # A learned grammar is copied rather than used, since the next compression may change it.
        with suppress(SynthError):  # the files that it uses may not be found from the new place
            if source.resolve() == path.resolve() or (
                LEDGER in text and copy.grammar().entries == grammar.entries
            ):
                return copy
        used = grammar.name
        if grammar.path is not None:
            used = json.dumps(os.path.relpath(source.resolve(), path.resolve().parent), ensure_ascii=False)
            used = used if used.endswith('.synth"') or "/" in used else f'"./{used[1:]}'
        name = path.name.removesuffix(".synth")
        name = name if re.fullmatch(r"[\w.-]+", name) else json.dumps(name, ensure_ascii=False)
        return GrammarFile(
            f"format {statements.FORMAT}\ngrammar {name}\n{HEADER}\nuse {used}\n", path, catalog
        )

    def with_text(self, text: str) -> "GrammarFile":
        return GrammarFile(text, self.path, self.catalog)

    def grammar(self) -> Grammar:
        return self.catalog.from_text(self.text, self.path)

    def start(self) -> Start:
        ledger, keys, fitted = self._ledger(), self._keys(), self._fitted()
        unfitted = self.text
        for weight in reversed(fitted.values()):
            unfitted = unfitted[: weight.span[0]] + unfitted[weight.span[1] :]
        defined = {s.name for s in self._statements() if isinstance(s, statements.Define)}
        learned = {name for name in defined if keys[name] in ledger}
        return Start(
            self.catalog.from_text(unfitted, self.path),
            frozenset(learned),
            frozenset({name for name, weight in self._weights() if weight not in fitted.values()}),
            frozenset(ledger),
            list(ledger.values()).count(TASK_MARK),
        )

    def grown(self, growth: Growth) -> "GrammarFile":
        """With the new entries at the end, and the fitted weights replaced. All else is left as it is."""
        weights, text, before = dict(growth.weights), self.text, self.grammar()
        for name, old in reversed(self._fitted().items()):
            statement = " ".join(filter(None, ["weight", old.name, f"{weights.pop(name, old.weight):g}"]))
            text = text[: old.span[0]] + statement + text[old.span[1] :]
        lines = [line for line in text.split("\n") if not line.startswith((LEDGER_HEADING, LEDGER))]
        parts = ["\n".join(lines).rstrip()]
        for addition in growth.additions:
            parts.append(f"{_definition(addition)}  weight {weights.pop(addition.entry.name, 1):g}")
        if moved := [
            name
            for name in (*before.entries, *DEFAULT_SPECIAL_WEIGHTS)
            if name in weights and abs(log2(weights[name] / before.weight(name))) > BITS_WORTH_A_LINE
        ]:
            parts.append(
                "\n".join([WEIGHTS_HEADING, *(f"weight {name} {weights[name]:g}" for name in moved)])
            )
        unwritten = weights.keys() - moved

        grown = self.with_text("\n\n".join(parts) + "\n")
        keys = grown._keys()
        ledger = self._ledger() | {fingerprint(a.task): TASK_MARK for a in growth.additions if a.task}
        ledger |= {keys[a.entry.name]: "1" for a in growth.additions}
        ledger |= {
            keys[name]: f"{weight:g}" for name, weight in growth.weights.items() if name not in unwritten
        }
        lines = textwrap.wrap(" ".join(f"{key}={value}" for key, value in sorted(ledger.items())), 100)
        footer = "\n".join([LEDGER_HEADING, *(f"{LEDGER} {line}" for line in lines)])
        return self.with_text(f"{grown.text}\n{footer}\n")

    def save(self, *replaceable: str) -> Path | None:
        """A file in the way with any other text is kept, under the name that is returned."""
        ending = "\r\n" if self.path.is_file() and b"\r\n" in self.path.read_bytes() else "\n"
        return write(self.path, self.text.replace("\n", ending), lambda old: read_text(old) in replaceable)

    def _statements(self) -> list[statements.Statement]:
        return parse_file(self.text, str(self.path))

    def _ledger(self) -> dict[str, str]:
        lines = [line for line in self.text.split("\n") if line.startswith(LEDGER)]
        return dict(re.findall(r"(\S+)=(\S+)", " ".join(lines)))

    def _keys(self) -> dict[str, str]:
        """What the ledger calls each entry. A definition goes by its meaning, which renaming leaves alone."""
        speaker = Speaker(self.grammar())
        return {name: name for name in DEFAULT_SPECIAL_WEIGHTS} | {
            name: name if speaker.plain(Name(name)) == Name(name) else fingerprint(speaker.plain(Name(name)))
            for name in speaker.grammar.entries
        }

    def _weights(self) -> list[tuple[str, statements.Weight]]:
        found, latest = [], ""
        for statement in self._statements():
            if isinstance(statement, statements.Declare | statements.Define):
                latest = statement.name
            elif isinstance(statement, statements.Weight):
                found.append((statement.name or latest, statement))
        return found

    def _fitted(self) -> dict[str, statements.Weight]:
        """The weight statements that are as synth wrote them, in the order of the text."""
        ledger, keys = self._ledger(), self._keys()
        ours = {name: w for name, w in self._weights() if ledger.get(keys[name]) == f"{w.weight:g}"}
        return dict(sorted(ours.items(), key=lambda pair: pair[1].span))


def _definition(addition: Addition) -> str:
    entry = addition.entry
    assert entry.body is not None
    origin = (
        f"The task {json.dumps(addition.task.name, ensure_ascii=False)}."
        if addition.task
        else "A repeated part."
    )
    return f"## {origin}\n{show_definition(entry.name, entry.body, str(entry.type))}"
