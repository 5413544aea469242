"""What text files and workbooks both give a roster."""

from tablelaw.read.nodes import Scalar

Row = dict[int, Scalar]
"""The cells that hold something, by column from 0."""


class Unsaved(Scalar):
    """A spreadsheet formula whose result the file does not hold."""
