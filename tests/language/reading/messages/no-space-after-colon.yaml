# error below: and a space
ruleset:game
sides: {}
