"""Writing a file loses nothing of the one that was there."""

import io
import os
import shutil
import stat
import subprocess
import threading
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import SAMPLES, SYNTH, TASKS, cli, write

from synth import SynthError
from synth.base import writing

RESULT = SAMPLES / "result-1.json"


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def test_an_edited_export_is_kept_and_an_unedited_one_is_not():
    cli("export", RESULT, "-o", "rev.py")
    edited = Path("rev.py").read_text().replace("import json", "import json\n\nMINE = 1")
    write("rev.py", edited)
    assert "rev.py.bak" in cli("export", RESULT, "-o", "rev.py").stderr
    assert Path("rev.py.bak").read_text() == edited
    assert writing.write(Path("rev.py"), "other") is None


@pytest.mark.parametrize("suffix", ["html", "svg", "png"])
def test_a_picture_replaces_only_a_picture_from_synth(suffix):
    path = write(f"index.{suffix}", "my own page")
    cli("show", RESULT, "-o", path)
    assert Path(f"{path}.bak").read_text() == "my own page"
    data = path.read_bytes()
    if suffix == "png":
        pytest.importorskip("PIL.Image").open(io.BytesIO(data)).verify()
    elif suffix == "svg":
        assert ElementTree.fromstring(data).tag.endswith("svg")
    assert writing.is_sealed(path)
    path.write_bytes(data + b"my note")
    assert writing.write(path, data) == Path(f"{path}.2.bak")


def test_a_file_keeps_its_mode_and_its_links():
    for name in ("lone", "linked"):
        write(name, "old text").chmod(0o640)
    os.link("linked", "twin")
    Path("pointer").symlink_to("lone")
    backups = [writing.write(Path(name), "new") for name in ("pointer", "linked")]
    assert [Path(name).read_text() for name in ("lone", "linked", "twin")] == ["new"] * 3
    assert Path("pointer").is_symlink()
    assert {mode(name) for name in ("lone", "linked", *backups)} == {0o640}
    assert {backup.read_text() for backup in backups} == {"old text"}


def test_a_failure_midway_leaves_the_old_file_and_no_litter():
    path = write("table.csv", "old")
    with pytest.raises(KeyboardInterrupt), writing.writing(path) as job:
        job.file.write(b"half")
        raise KeyboardInterrupt
    assert (path.read_text(), list(Path().iterdir())) == ("old", [path])


def test_a_named_pipe_is_written_to():
    os.mkfifo(pipe := Path("pipe"))
    heard = []
    (reader := threading.Thread(target=lambda: heard.append(pipe.read_text()), daemon=True)).start()
    assert cli("schema", "-o", pipe).returncode == 0
    reader.join(30)
    assert pipe.is_fifo()
    assert heard == [cli("schema").stdout]


def test_standard_output_can_be_named():
    log = write("log", "before\n")
    with log.open("a") as file:
        subprocess.run([*SYNTH, "schema", "-o", "/dev/stdout"], stdout=file, check=True)
    assert log.read_text() == "before\n" + cli("schema", "-o", "/dev/stdout").stdout


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write any file")
def test_a_read_only_file_is_left_alone():
    (path := write("kept", "old")).chmod(0o444)
    with pytest.raises(SynthError, match="Permission denied"):
        writing.write(path, "new")


def test_records_are_private_and_git_ignores_them():
    cli("solve", TASKS / "hmm.yaml")
    assert [mode(record) for record in Path(".synth/results").iterdir()] == [0o600]
    assert Path(".synth/.gitignore").read_text() == "*\n"
    if shutil.which("git"):
        subprocess.run(["git", "init", "-q"], check=True)
        assert subprocess.run(["git", "status", "--porcelain"], capture_output=True).stdout == b""
