"""Any JSON value."""
