"""The Candidates tab: the ranked tiles, the large comparison, the chains and the verdicts."""
