"""A model with a value for each param: a program, which can be run at other sizes."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from synth.base.errors import SynthError
from synth.systems.fit import model as m
from synth.systems.fit.examples import FitExample
from synth.systems.fit.model import Cell, Sighting, Source
from synth.systems.fit.networks import Library, check_designs
from synth.systems.fit.showing import printed
from synth.systems.fit.sizes import Sized, following
from synth.systems.fit.unrolling import unroll

UNUSED = "no example uses this"


class Fitted(NamedTuple):
    sized: Sized  # as it was fitted
    params: Mapping[Cell, int]
    library: Library

    def outputs(self, example: FitExample) -> dict[Cell, int]:
        def known(source: Source) -> int | None:
            if not isinstance(source, Sighting):
                return self.params[source] if source in self.params else example.values[source]
            if source.function not in self.library:
                return None  # which does no harm where no output depends on it
            arguments = [example.tensors[cell][None] for cell in source.arguments]
            return int(self.library[source.function].classify(arguments).argmax())

        found = unroll(example.sized, known).outputs
        if not all(isinstance(value, int) for value in found):
            untrained = " or ".join(f"`{name}`" for name in example.sized.designs if name not in self.library)
            raise SynthError(f"the output here depends on {untrained}, which no example trained")
        return dict(zip(example.sized.cells("output"), found, strict=True))  # type: ignore[arg-type]

    def passes(self, example: FitExample) -> bool:
        return all(example.values.get(cell, value) == value for cell, value in self.outputs(example).items())

    def sizes_with(self, others: Mapping[str, int]) -> dict[str, int]:
        """A size whose default depends on one that has changed is left out, to follow it."""
        own = self.sized.sizes
        stale = following(self.sized.model, (name for name, size in others.items() if size != own[name]))
        return {name: size for name, size in own.items() if name not in stale} | dict(others)

    def check(self, sized: Sized) -> None:
        """That the params and the networks suit other sizes."""
        check_designs(sized, self.library)
        for declared in sized.model.declared("param"):
            own, other = (m.element_name(declared.name, s.shapes[declared.name]) for s in (self.sized, sized))
            if own != other:
                changed = [f"{n}={size}" for n, size in self.sized.sizes.items() if sized.sizes[n] != size]
                mend = f"; --size {changed[-1]} keeps that size as it was"
                raise SynthError(f"the params were fitted as `{own}`, and these sizes need `{other}`{mend}")
        for cell, value in self.params.items():
            if value >= (count := sized.count(cell)):
                raise SynthError(f"`{cell}` is {value}, and these sizes allow only 0 to {count - 1}")

    def listing(self, unused: Iterable[Cell] = (), plain: bool = False) -> list[str]:
        """What the model's `show:` block prints or, if it has none or that fails, the params' values."""
        spare, lines = set(unused), list(self._rows())
        try:
            lines = printed(self.sized, self.params) if self.sized.model.show and not plain else lines
        except SynthError as error:
            lines.insert(0, (f"# the `show:` block failed: {error}", set()))
        return [text + f"    # {UNUSED}" * bool(cells and cells <= spare) for text, cells in lines]

    def _rows(self) -> Iterable[tuple[str, set[Cell]]]:
        for declared in self.sized.model.declared("param"):
            rows: dict[tuple[int, ...], list[Cell]] = {}
            for cell in self.sized.cells_of(declared.name):
                rows.setdefault(cell.at[:-1], []).append(cell)
            for at, cells in rows.items():
                values = (declared.show(self.params[cell]) for cell in cells)
                yield f"{m.element_name(declared.name, at)} = {' '.join(values)}", set(cells)
