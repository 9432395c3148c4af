"""Pictures of results, libraries and learning runs. Only this layer needs matplotlib."""
