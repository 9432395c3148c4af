"""Deduction: working back from the outputs, to programs that the banks alone would take too long to reach."""
