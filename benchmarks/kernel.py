"""The kernel beside the plain-Python engine, on the same candidates, one core."""

from unittest.mock import patch

from common import TEXTBOOK, empty_folder

import synth
from synth.search.banks import Banks
from synth.search.limits import Limits
from synth.solving.catalog import Catalog
from synth.solving.solve import Settings, solve_task

BUDGET = 1_000_000
TASKS = ("second-order-hmm", "admixture", "dag-lda")  # none is solved within the budget


def main() -> None:
    grammar, close = Catalog().exactly("graphs"), Banks.close
    sizes = []

    def measure_and_close(banks: Banks) -> None:
        sizes.append((banks.engine.entries, getattr(banks.engine, "bytes_banked", 0)))
        close(banks)

    print(f"{'task':18}{'kernel/s':>12}{'plain/s':>10}{'ratio':>7}{'bytes/entry':>13}")
    for name in TASKS:
        (task,) = synth.read_tasks(TEXTBOOK / f"{name}.yaml")
        sizes.clear()
        with patch.object(Banks, "close", measure_and_close):
            kernel = solve_task(task, grammar, Settings(Limits(None, BUDGET)))
        plain = solve_task(task, grammar, Settings(Limits(None, BUDGET), compiled=False))
        assert (kernel.candidates, kernel.frontier) == (plain.candidates, plain.frontier)
        entries, size = max(sizes)
        fast, slow = (result.candidates / result.seconds for result in (kernel, plain))
        print(f"{name:18}{fast:12,.0f}{slow:10,.0f}{fast / slow:7.1f}{size / entries:13.0f}")


if __name__ == "__main__":
    with empty_folder():
        main()
