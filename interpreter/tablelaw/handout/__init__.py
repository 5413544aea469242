"""The rules in force, written out from the checked program for a GM or for players."""
