"""The workspace that is being served, for any page to reach."""

from typing import cast

from flask import Flask, current_app

from tablelaw.api.workspace import Workspace
from tablelaw.disk.folder import Folder
from tablelaw.session.saves import Saves


def attach(app: Flask, served: Workspace) -> None:
    app.extensions.update(workspace=served)


def workspace() -> Workspace:
    return cast(Workspace, current_app.extensions["workspace"])


def folder() -> Folder:
    return workspace().disk


def saves() -> Saves:
    return workspace().fights
