"""The workspace that is being served, for any page to reach."""

from typing import cast

from flask import current_app

from tablelaw.api.workspace import Workspace


def workspace() -> Workspace:
    return cast(Workspace, current_app.extensions["workspace"])
