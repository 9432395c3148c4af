"""The numbers that steer search. A change here may change which answer is found, but not whether it fits."""

from typing import NamedTuple

Turns = tuple[tuple[int, int], ...]


class Tuning(NamedTuple):
    """Effort is counted in candidates, so that a run repeats exactly."""

    # Passes, which `loop.schedule` lists.
    gathering_budget: int = 1_000  # for values to probe functions with
    pruned_gathering_budget: int = 20_000
    main_budget: int = 300_000_000
    forgiving_budget: int = 300_000
    first_pruned_budget: int = 2_500_000
    memory_for_a_ledger: int = 1 << 30  # bytes. Under a lower limit, the room is better spent on banks
    first_probes: int = 6
    probes: int = 12
    more_probes: tuple[int, ...] = (16, 48)

    # Enumeration.
    examples_at_first: int = 8
    most_in_use: int = 16  # before cases are split over all the examples, in banks of their own
    most_in_wide_banks: int = 1_024
    probes_from_a_level: int = 4
    pace: float = 3.0  # pruned banks double about once in this many bits
    let_pace: float = 0.8  # a share of the pace, since few bodies use their parameter twice
    most_parameters: int = 2  # in a scope that has this many, function arguments see only the task's inputs
    idle_levels: int = 16  # with no new entry, before asking whether the banks are complete
    failures_kept: int = 5_000  # a value that fails on some examples is of use only under an `if`
    roomy_budget: int = 30_000  # where later passes may yet find an answer
    frontier_size: int = 5
    frontier_bits: int = 300  # past the shortest answer; a longer one is of no use, and slow to check
    most_fits: int = 10  # once one program fits, thousands of longer ones may

    # Taking turns.
    bits_to_halve_a_claim: float = 1.5  # a subgoal's, on the effort that subgoals share
    effort_to_start: int = 5_000  # the work in Python around the engine
    effort_a_level: int = 1_500
    guided_share: int = 4  # candidates under a guide's costs, for each under the grammar's
    first_guided: int = 30_000  # candidates. A task that takes fewer never meets the guide

    # Deduction. Python steers it, so each kind gets one step for so many of the engine's candidates.
    first_deduction: int = 1_000
    growth_between_deductions: float = 1.6
    lag: int = 2  # in bits, of the other banks behind the goal's
    effort_a_join: int = 80
    effort_a_slice: int = 20_000
    effort_a_leaf: int = 20_000
    effort_a_step_back: int = 3_000
    effort_a_condition: int = 200
    # Joining and slicing.
    most_waiting: int = 2_000  # look-ups that are kept for the next round
    steps_an_offset: int = 10  # trying one piece is one step
    most_pieces: int = 20_000
    least_joins: int = 1_000
    least_slices: int = 2
    most_slices: int = 12
    share_of_cost_so_far: float = 0.25  # that counts against pieces which have begun some outputs
    bits_an_item: float = 4.0  # a guess at what the rest of an output will cost
    sources_seen: int = 150
    positions_seen: tuple[int, int] = (100_000, 30_000)  # to be right on every example, and on most
    sources: int = 2
    positions: int = 4
    pieces_seen: int = 15_000
    most_offsets: int = 16
    # Case splitting.
    first_wide_effort: int = 30_000
    rows_compared: int = 48
    bits_a_row: int = 24  # what a leaf may cost for each further example that it is right on
    bits_to_sort_a_row: float = 8.0
    searches_to_finish: int = 60
    deepest_tree: int = 110  # with its leaves, it has to be within the nesting that a program may have
    undone_leaves: int = 8
    least_conditions: int = 100
    most_leaves: int = 3_000
    most_conditions: int = 20_000
    conditions_below_root: int = 200
    splits_tried: tuple[int, ...] = (3, 2, 1)  # at the root, below it, and further down
    usual_condition_cost: int = 10
    # Inverses.
    cheap_entries: int = 30_000  # two dearer ones would together fit almost anything by chance
    partners_seen: int = 100_000
    undone_programs: int = 3
    most_looked_up: int = 1_000
    most_meetings: int = 20
    with_a_constant: int = 40
    bits_to_go_deep: int = 5  # of the outputs, for each that the banks have reached
    lag_of_reach: int = 5  # in bits, of the known argument behind the banks
    work_of_undoing: int = 3  # entries looked at in a round, for each candidate so far
    least_reach: int = 8
    most_steps_back: int = 100
    further_if_sifted: int = 6
    most_absorbed: int = 2_000
    covers_begun: int = 6
    most_in_a_cover: int = 4
    # Subgoals.
    lists_seen: int = 20_000
    most_lists: int = 24
    most_subgoals: int = 8
    # Tactics.
    first_tactics: int = 12_000  # candidates
    last_tactics: int = 300_000
    tactics_with_no_library: int = 1_000_000  # in a pruned search
    slower_if_bulky: int = 2_000  # a candidate, with large values in plain Python
    tactic_work: tuple[int, int] = (500, 6_000)  # ticks, in a quick turn and in a thorough one
    effort_a_tick: int = 50
    tactic_examples: int = 12
    tactic_size: int = 4_000  # of their inputs
    tactic_rounds: int = 6
    tactic_searches: tuple[int, int] = (0, 10)
    tactic_budget: int = 60_000  # of each
    # Schemes. Each turn comes after so many candidates, and has so many for one subgoal.
    scheme_turns: Turns = ((1_000_000, 60_000), (8_000_000, 500_000), (50_000_000, 4_000_000))
    scheme_turns_if_algebraic: Turns = ((0, 200_000), (6_000_000, 1_500_000), (40_000_000, 8_000_000))
    scheme_turns_with_no_reserve: Turns = ((200_000, 150_000), (6_000_000, 1_500_000))
    library_before_schemes: int = 2_000  # candidates, since one of its entries may be the answer
    effort_a_subgoal: int = 15_000  # of setting its search up
    wait_for_schemes: tuple[int, ...] = (0, 200_000, 400_000, 400_000)  # after an answer, by its `Risk`
    bits_to_displace: float = 8.0
    readings_if_unrolled: int = 3
    subgoals_a_turn: int = 40
    scheme_examples: int = 400
    # Combining.
    first_combining: int = 100_000
    any_combined: int = 6  # fits come in no order of cost, and past so many only a smaller one counts
    climbs: int = 3
    leaders: int = 12
    least_of_a_level: int = 3
    pairing_share: float = 0.12  # of the candidates so far
    climbing_share: float = 0.15

    # Overfitting. A tuple has a number for each `Risk`.
    most_bits_an_example: int = 32  # outputs are mostly made of their inputs, so a long one says little more
    slip_bits: int = 10  # a wrong output is mostly a small edit of the right one
    most_patience_if_enumerated: int = 500_000
    patience_if_deduced: tuple[int, ...] = (100_000, 600_000, 2_500_000, 10**15)
    patience_a_bit: tuple[int, ...] = (4_000, 20_000, 2_500_000, 10**15)
    most_patience: int = 30_000_000  # where there is no limit
    share_to_search: float = 0.85  # of the timeout, once there is an answer at some risk
    patience_if_whole: int = 1_000  # for each bit of an answer, if the examples are the whole specification
    patience_if_whole_but_memorised: int = 4_000
    table_outputs: int = 12  # a task with so few, and unsolved after `table_effort`, may be a lookup table
    table_effort: int = 500_000
    small_table: int = 64  # examples. The tree for a larger one has to be much shorter than one for noise
    table_bits_an_example: int = 5
    most_table_bits: int = 1_200

    # Solving.
    budget_if_contradictory: int = 200_000  # enough to show which of the examples is the odd one
    budget_to_compare: int = 300_000  # for each way to pose a task
    sketched_budget: int = 200_000
    unsketched_budget: int = 1_000_000
    # With --allow-errors.
    fold_budget: int = 20_000
    fold_growth: int = 4
    most_rounds: int = 10
    most_fold_choices: int = 10
    # Lookups.
    key_examples: int = 48
    key_budget: int = 30_000
    keys_tried: int = 3_000
    # Other answers. With --top the effort is 1.
    effort_if_doubtful: float = 0.12
    effort_if_sure: float = 0.02
    rivals_compared: int = 8
    plausible_bits: float = 12.0  # past the answer
    bits_to_halve_the_odds: float = 2.0  # a grammar's bits overstate how much likelier the shorter one is
    bits_if_always_alone: float = 20.0  # charged to a program that no other agrees with
    bits_if_always_odd: float = 5.0  # and to one that fails, or gives outputs unlike the examples'
    deduced_discount: float = 25.0  # bits, off a tactic's rival: it tries few programs, so few fit by luck
    rivals_budget: int = 200_000  # of the tactics
    whole_budget: int = 300_000
    part_budget: int = 40_000
    most_parts: int = 10
    most_variants: int = 100  # of one part
    variant_examples: int = 12
    variant_probes: int = 24
    most_rivals: int = 250
    padding_bits: float = 8.0  # nearly any answer can be wrapped in `trim` or `abs`, which tells little


TUNING = Tuning()
