"""The `synth` command: its subcommands, and what each way of ending means."""

import gc
import io
import os
import sys
import traceback
from typing import NoReturn

import click

from synth.cli.check import check
from synth.cli.completion import COMPLETE, complete, completion
from synth.cli.compress import compress
from synth.cli.discover import discover
from synth.cli.enumerate import enumerate_
from synth.cli.export import export
from synth.cli.fit import fit
from synth.cli.imitate import imitate
from synth.cli.learn import learn
from synth.cli.options import Commands
from synth.cli.reason import reason
from synth.cli.run import run
from synth.cli.show import show
from synth.cli.solve import solve
from synth.cli.starting import init, schema
from synth.cli.terminal import BAD_INPUT, INTERRUPTED, OUR_BUG, complain
from synth.cli.train import train
from synth.language.errors import SynthError
from synth.version import VERSION


@click.group(
    "synth",
    cls=Commands,
    commands=[
        solve,
        run,
        compress,
        learn,
        discover,
        check,
        export,
        show,
        enumerate_,
        train,
        reason,
        fit,
        imitate,
        init,
        schema,
        completion,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="\b\nExamples:\n  synth solve tasks/ising.yaml\n  synth solve tasks/hmm.yaml --json > hmm.json\n"
    """  synth run hmm.json '["a","b","c"]'""",
)
@click.version_option(VERSION, message="synth %(version)s")
def synth() -> None:
    """Find short programs from input/output examples."""


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(50_000)  # a large task is many small objects, and none of them is garbage
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and tasks have the cores
    sys.exit(_exit_code())


def _exit_code() -> int:
    if request := os.environ.get(COMPLETE):
        return complete(synth, request)
    try:
        # Not click's own main, which turns Ctrl-C and a closed pipe into exit code 1.
        with synth.make_context("synth", sys.argv[1:]) as context:
            return int(synth.invoke(context) or 0)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except SynthError as error:
        complain(str(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush complains
        return 0
    except OSError as error:
        complain(f"{error.filename or 'input or output'}: {error.strerror}")
        return BAD_INPUT
    except Exception:
        traceback.print_exc()
        complain("this is a bug in synth; please report it, with the lines above")
        return OUR_BUG
