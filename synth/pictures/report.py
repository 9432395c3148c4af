"""One HTML page, with its pictures inside it and no scripts."""

from collections.abc import Iterator, Sequence
from html import escape

from synth.pictures.figures import CURVES, PANEL, Canvas, as_text, is_drawn
from synth.pictures.plates import Panel, Plate

HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>synth report</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1f2933; background: white; max-width: 82rem;
       margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { margin: 2.5rem 0 .3rem; padding-top: 1rem; border-top: 1px solid #cbd2d9 }
nav { columns: 16rem } nav a { display: block } a, .value { color: #0b69a3 }
p, figcaption { font: 13px/1.45 ui-monospace, monospace; margin: .2rem 0; white-space: pre-wrap }
p { color: #52606d } figcaption { font-weight: bold }
.panels { display: grid; grid-template-columns: repeat(auto-fill, minmax(18rem, 1fr)); gap: 1rem;
          margin-top: 1rem }
figure { margin: 0; padding: .7rem; border: 1px solid #e4e7eb; border-radius: 6px; break-inside: avoid }
svg { display: block; width: 100%; height: auto; max-width: 64rem }
</style>
<h1>synth report</h1>"""


def report(plates: Sequence[Plate]) -> bytes:
    links = (f'<a href="#plate-{number}">{escape(plate.title)}</a>' for number, plate in enumerate(plates))
    parts = [HEAD, *(["<nav>", *links, "</nav>"] if len(plates) > 1 else [])]
    for number, plate in enumerate(plates):
        parts += [f'<h2 id="plate-{number}">{escape(plate.title)}</h2>', *_paragraphs(plate.lines)]
        if plate.rounds:
            canvas = Canvas()
            canvas.curves(0j, plate.rounds)
            parts.append(_inline(canvas, CURVES))
        figures = (line for panel in plate.panels for line in _figure(panel))
        parts += ['<div class="panels">', *figures, "</div>"]
    return "\n".join([*parts, "</html>\n"]).encode(errors="replace")


def _figure(panel: Panel) -> Iterator[str]:
    yield f"<figure><figcaption>{escape(panel.title)}</figcaption>"
    if panel.output and is_drawn(panel.output):
        canvas = Canvas()
        canvas.value(0j, panel.output)
        yield f'<div role="img" aria-label="{escape(as_text(panel.output))}">{_inline(canvas, PANEL)}</div>'
    elif panel.output:
        yield f'<p class="value">{escape(as_text(panel.output))}</p>'
    yield from _paragraphs(panel.captions)
    yield "</figure>"


def _paragraphs(lines: Sequence[str]) -> list[str]:
    return [f"<p>{escape(line)}</p>" for line in lines]


def _inline(canvas: Canvas, size: complex) -> str:
    text = canvas.image(size, "svg").decode()
    return text[text.index("<svg") :]
