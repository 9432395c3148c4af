"""SMT-LIB's operators, and SyGuS problems over them."""
