"""Learning: turning solved tasks into a better grammar."""
