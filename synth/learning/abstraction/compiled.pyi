from synth.learning.abstraction.model import Costs
from synth.learning.abstraction.table import Offer, Table

def search(
    table: Table, costs: Costs, max_arity: int, to_beat: float, offer: Offer, max_work: int
) -> bool: ...
