from synth.domains.graphs.target import GraphTarget

class CompiledGraphTarget:
    def __init__(self, target: GraphTarget) -> None: ...
