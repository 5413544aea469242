"""What is wrong with a user's file or value, as front ends report it and add to it."""

from tablelaw.faults import (
    NOWHERE,
    Fault,
    Faults,
    Place,
    Source,
    TablelawError,
    argument_error,
    error,
)
