"""Text, by code point."""
