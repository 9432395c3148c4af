"""The files that synth reads and writes."""
