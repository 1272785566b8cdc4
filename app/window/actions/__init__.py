"""Case actions. Each asks what it needs, runs in the background, and says how it went."""
