"""The methods of `Case`, by topic."""
