import re

from conftest import ROOT, cli

LAYERS = [
    "version",
    "language",
    "kernel",
    "search",
    "domains",
    "solving",
    "library",
    "neural",
    "fitting",
    "imitation",
    "discover",
    "formats",
    "pictures",
    "api",
    "cli",
]
ONLY_IN = {
    "click": "cli",
    "rich": "cli",
    "lark": "language fitting formats",
    "networkx": "formats pictures",
    "ruamel": "formats",
    "numpy": "neural fitting imitation discover formats pictures",
    "matplotlib": "pictures",
    "distributed": "solving",
    "autograd": "neural",
    "scipy": "neural discover",
}


def imports():
    for path in (ROOT / "synth").rglob("*"):
        layer = path.relative_to(ROOT / "synth").parts[0].removesuffix(".py")
        if path.suffix in (".py", ".pyx", ".pxd") and not layer.startswith("__"):
            for module in re.findall(
                r"^\s*(?:from|import) ([\w.]+)", path.read_text(encoding="utf-8"), re.MULTILINE
            ):
                yield path, layer, module.split(".")


def test_imports_point_down():
    for path, layer, (package, *rest) in imports():
        assert layer in ONLY_IN.get(package, layer).split(), path
        if package == "synth":
            assert LAYERS.index(rest[0]) <= LAYERS.index(layer), path


def test_a_quick_solve_imports_nothing_slow():
    done = cli("solve", ROOT / "examples" / "ladder.synth", env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = set(re.findall(r"\| +(\w+)$", done.stderr, re.MULTILINE))
    assert "lark" in loaded
    assert not loaded & {"rich", "networkx", "numpy", "multiprocessing"}
