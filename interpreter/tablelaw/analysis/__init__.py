"""What the rules give: one action, one fight, odds, many fights. Knows no screens."""
