"""The folder that is being served, for any page to reach."""

from typing import cast

from flask import Flask, current_app

from tablelaw.session.folder import Folder
from tablelaw.session.saves import Saves


def attach(app: Flask, served: Folder) -> None:
    app.extensions.update(folder=served, saves=Saves(served))


def folder() -> Folder:
    return cast(Folder, current_app.extensions["folder"])


def saves() -> Saves:
    return cast(Saves, current_app.extensions["saves"])
