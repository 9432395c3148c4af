"""Deduction for everyday data, from the outputs down. It spans JSON, text, decimals and dates."""
