"""Draw examples for the models that read pictures, as JSON on standard output.

    python draw.py add top --digits mnist.npz > top.json
    python draw.py apply left --operators operators.npz > left.json
    python draw.py math 2 --digits mnist.npz --operators operators.npz > math.json
    python draw.py count 4 --shapes shapes.npz > count.json    # this also writes shapes.npz

A file has `images` and `labels`; the operators' labels are 0 to 3, for + - x /. The labels are used here, to
work out each example's answer. The examples name pictures only, so `synth fit` never sees a label.
"""

import argparse
import json
from pathlib import Path

import numpy as np

VALUES = 19
LINES = {"top": (0, 1), "left": (0, 2), "bottom": (2, 3), "right": (1, 3)}
SIDE = 8


class Pictures:
    def __init__(self, path, rows=None):
        self.path, self.labels = path, np.load(path)["labels"]
        self.rows = np.arange(len(self.labels)) if rows is None else rows

    def draw(self, chance, count):
        """Their names, and their labels."""
        rows = chance.choice(self.rows, count)
        return [f"{self.path}#{row}" for row in rows], self.labels[rows].tolist()


def applied(a, operator, b):
    return [a + b, a - b, a * b, a // b if b else -1][operator] % VALUES


def add(line, digits, chance):
    grid, labels = digits.draw(chance, 4)
    return {"grid": grid, "total": sum(labels[cell] for cell in LINES[line])}


def apply(line, operators, chance):
    grid, labels = operators.draw(chance, 4)
    a, b, c = chance.integers(10, size=3).tolist()
    first, second = (labels[cell] for cell in LINES[line])
    return {"numbers": [a, b, c], "grid": grid, "result": applied(applied(a, first, b), second, c)}


def math(length, digits, operators, chance):
    tape, (result,) = digits.draw(chance, 1)
    for _ in range(length - 1):
        (sign, (operator,)), (picture, (digit,)) = operators.draw(chance, 1), digits.draw(chance, 1)
        tape, result = tape + sign + picture, applied(result, operator, digit)
    return {"tape": tape, "result": result}


def count(cells, shapes, chance):
    tape, labels = shapes.draw(chance, cells)
    return {"tape": tape, "total": sum(labels)}


def write_shapes(path, chance, how_many=600):
    """Crosses (0) and rings (1), of two sizes, anywhere, in noise."""
    labels = chance.integers(2, size=how_many)
    images = chance.integers(0, 60, (how_many, SIDE, SIDE))
    for image, is_ring in zip(images, labels, strict=True):
        size = chance.choice([5, 7])
        shape = np.zeros((size, size), int)
        lines = [0, -1] if is_ring else [size // 2]
        shape[lines, :] = shape[:, lines] = chance.integers(120, 196)
        top, left = chance.integers(SIDE - size + 1, size=2)
        image[top : top + size, left : left + size] += shape
    np.savez_compressed(path, images=images.astype(np.uint8), labels=labels.astype(np.uint8))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=["add", "apply", "math", "count"])
    parser.add_argument("which", help=f"one of {', '.join(LINES)}; or how many digits or pictures")
    for kind in ("digits", "operators", "shapes"):
        parser.add_argument(f"--{kind}", type=Path, metavar="FILE.npz")
    parser.add_argument("--examples", type=int, default=1000)
    parser.add_argument(
        "--tests", type=int, default=200, help="these show only pictures that no example does"
    )
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    draw, kinds = {
        "add": (add, ["digits"]),
        "apply": (apply, ["operators"]),
        "math": (math, ["digits", "operators"]),
        "count": (count, ["shapes"]),
    }[options.task]
    if missing := [kind for kind in kinds if getattr(options, kind) is None]:
        parser.error(f"{options.task} needs --{missing[0]}")
    if not (options.which in LINES if draw in (add, apply) else options.which.isdigit()):
        parser.error(f"{options.task} cannot take `{options.which}`")
    which = options.which if options.which in LINES else int(options.which)
    chance = np.random.default_rng(options.seed)
    if draw is count and not options.shapes.exists():
        write_shapes(options.shapes, chance)

    def drawn(how_many, for_tests):
        sources = [Pictures(getattr(options, kind)) for kind in kinds]
        for source in sources:
            source.rows = source.rows[(source.rows % 5 == 0) == for_tests]
        return ",\n".join(json.dumps(draw(which, *sources, chance)) for _ in range(how_many))

    examples, tests = drawn(options.examples, False), drawn(options.tests, True)
    print(f'{{"format": 1, "sizes": {{}}, "examples": [\n{examples}\n], "tests": [\n{tests}\n]}}')


if __name__ == "__main__":
    main()
