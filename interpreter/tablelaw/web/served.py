"""The workspace that is being served, for any page to reach."""

from typing import cast

from flask import Flask, current_app

from tablelaw.api.workspace import Workspace


def attach(app: Flask, served: Workspace) -> None:
    app.extensions.update(workspace=served)


def workspace() -> Workspace:
    return cast(Workspace, current_app.extensions["workspace"])
