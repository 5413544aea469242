"""Static pages for players: the rules, their cards, and a referee for their phones."""
