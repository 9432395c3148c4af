from synth.domains.graphs.target import Outline

class CompiledGraphTarget:
    def __init__(self, outline: Outline, directed: bool) -> None: ...
