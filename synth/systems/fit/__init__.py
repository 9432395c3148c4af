"""The differentiable interpreter: a model's params and neural functions, fitted by gradient descent."""
