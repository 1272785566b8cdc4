"""Reports that someone else can check: what they hold, and how they are written."""
