"""A ruleset, its house rules and an encounter to one checked program. Runs nothing."""
