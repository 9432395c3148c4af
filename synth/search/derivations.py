"""An engine's derivation as a term."""

from synth.base.terms import Apply, Literal, Name, Term, Var, apply, in_lambdas
from synth.kernel.steps import Abstract, Constant, Derivation, Invoke, Variable


def to_term(derivation: Derivation, inputs: int) -> Term:
    """A bank's entry as a function of the task's inputs."""

    def convert(part: Derivation, levels: tuple[int, ...], depth: int) -> Term:
        # A function may come from an outer scope's bank, so its variables are looked up in `levels`.
        step = part.step
        if isinstance(step, Variable):
            return Var(depth - 1 - levels[step.level])
        if isinstance(step, Constant):
            return Literal(step.value, step.type)
        if isinstance(step, Abstract):
            inner = levels[: step.outer] + tuple(range(depth, depth + step.arity))
            return in_lambdas(convert(part.children[0], inner, depth + step.arity), step.arity)
        children = [convert(child, levels, depth) for child in part.children]
        return (
            Apply(children[1], children[0]) if isinstance(step, Invoke) else apply(Name(step.name), children)
        )

    return convert(Derivation(Abstract(0, inputs), (derivation,)), (), 0)
