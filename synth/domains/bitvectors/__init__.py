"""Bit-vectors of 1 to 64 bits, with SMT-LIB's operators."""
