"""`synth compress` on a corpus of programs from outside."""

from pathlib import Path

from synth.base.errors import plural
from synth.base.json_text import json_line
from synth.cli.progress import LiveProgress
from synth.cli.terminal import DONE, note, save, say, table
from synth.formats.corpus import compression_to_json, read_library
from synth.learning.corpus import Compression, Corpus, NamedAbstraction, apply_library, compress_corpus
from synth.learning.method import Method


def compress_a_corpus(
    corpus: Corpus, method: Method, library: str | None, output: Path | None, as_json: bool
) -> int:
    if library is not None:
        _finish(apply_library(corpus, read_library(Path(library))), output, as_json)
        return DONE
    so_far: list[NamedAbstraction] = []
    try:
        with LiveProgress() as progress:

            def on_round(entries: list[NamedAbstraction]) -> None:
                so_far[:] = entries
                progress.show(f"{plural(len(entries), 'abstraction')} so far")

            compression = compress_corpus(
                corpus, method.max_abstractions, method.max_arity, progress=on_round
            )
    except KeyboardInterrupt:
        if so_far:
            _finish(apply_library(corpus, so_far), output, as_json)
        raise
    _finish(compression, output, as_json)
    return DONE


def _finish(compression: Compression, output: Path | None, as_json: bool) -> None:
    record = compression_to_json(compression)
    if output is not None:
        save(output, json_line(record) + "\n")
    if not compression.is_within_limit:
        note("warning: a search reached its limit of work, so an abstraction may not be the best possible")
    if as_json:
        say(json_line(record))
        return
    if rows := [
        ((a["name"], "bold"), str(a["arity"]), str(a["uses"]), (a["body"], "cyan"))
        for a in record["abstractions"]
    ]:
        table(("name", ">arity", ">uses", "body"), rows)
    else:
        say("no abstraction: no repeated part saves more than it costs")
    before, after = compression.size_before, compression.size_after
    sizes = f"size {before:,} before and {after:,} after, {before / after:.2f} times smaller"
    say(f"{plural(len(compression.programs), 'program')}; {sizes}")
    say(f"wrote {output}" if output else "--json or -o FILE gives the rewritten programs")
