"""Integers and booleans."""
