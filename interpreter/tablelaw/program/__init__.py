"""The checked model: fields, dice, steps and characters. Everything that runs reads this."""
