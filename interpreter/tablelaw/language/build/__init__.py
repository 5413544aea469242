"""A ruleset and its house rules to a program, or to every fault in them."""
