from typing import Any

# It follows search.engine.Engine, which lies a layer above.
CompiledEngine: Any
