"""The API's messages name its arguments. Here they come to name the flags that were typed."""

from dataclasses import replace

import click

from tablelaw.api.faults import Fault

# Any other flag is found by the name of its parameter, which is that of the API's argument.
_TYPED_AS = {
    "house_rules": "--with",
    "rolls": "--roll",
    "rolls (faces)": "--faces",
    "rules": "RULE",
    "name": "NAME",
    "folder": "DIR",
}


def with_flags(fault: Fault, command: click.Command | None = None) -> Fault:
    """By default, those of the command that is running."""
    command = command or click.get_current_context().command
    options = {
        param.name: param.opts[0] for param in command.params if isinstance(param, click.Option)
    }
    flags = _TYPED_AS | options
    source = fault.place.source
    if source.is_argument and source.name in flags:
        source = replace(source, name=flags[source.name])
        fault = replace(fault, place=replace(fault.place, source=source))
    if fault.remedy and fault.remedy[0] in flags:
        called, value = fault.remedy
        message = f"{fault.message.removesuffix('.')}, or use {flags[called]} {value}."
        fault = replace(fault, message=message, remedy=None)
    return replace(fault, related=tuple(with_flags(note, command) for note in fault.related))
