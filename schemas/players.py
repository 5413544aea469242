"""The keys that say how a part of the rules is shown to players."""

from shapes import key

TITLE = {"title": key("What the players' rules and cards call it.")}
FOR_PLAYERS = {
    "in_words": key("Your own sentence for the players' rules. Settings go in braces."),
    "hidden": key("yes leaves this bookkeeping out of the players' rules.", examples="yes no"),
}
ON_CARD = {
    "on_card": key("yes prints it on every card, and a condition on some.", examples="yes no"),
    "at_each": key("A field that holds a word. The card shows this at each of its words."),
}
