"""How far an answer can be believed, and what would settle it. `calibration.py` decides."""
