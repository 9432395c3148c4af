"""Learning a program from demonstrations, of which only a few show its calls."""
