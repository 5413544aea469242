"""Where a campaign's workflow installs tablelaw from.

It is never the bare name, which anyone could publish on a package index.
"""

import json
import re
import subprocess
from dataclasses import dataclass
from importlib import metadata
from urllib.parse import urlsplit
from urllib.request import url2pathname

from tablelaw.faults import argument_error, printable

_URL = re.compile(r"(?P<scheme>[A-Za-z][\w+.-]+)://(?P<user>[^/]*@)?(?P<rest>[^?#]*)(\?[^#]*)?(.*)")
_SCP_STYLE = re.compile(r"([\w.-]+@[\w.-]+):(?!//)(.+)")
_ARCHIVES = (".whl", ".zip", ".tar.gz")


@dataclass(frozen=True)
class InstallSource:
    requirement: str = ""
    """What `pip install` takes. Empty when it is not known."""
    lost_credentials: bool = False

    @property
    def is_remote(self) -> bool:
        url = _URL.search(self.requirement)
        return url is not None and not url["scheme"].endswith("file")


def told_source(typed: str) -> InstallSource:
    """From an address as pip or git would take it, or a path."""
    text = typed.strip()
    if "${{" in text or text.startswith("-") or printable(text) != text:
        raise argument_error("source", "", "Give the address of a git repository or a wheel.")
    if scp := _SCP_STYLE.fullmatch(text):
        text = f"ssh://{scp[1]}/{scp[2]}"
    url = _URL.search(text)
    if url is None:
        return InstallSource(text)
    scheme, user, rest, query, fragment = url.groups("")
    if scheme in ("http", "https", "ssh") and not rest.endswith(_ARCHIVES):
        scheme = f"git+{scheme}"
    # Over SSH the user is a plain login name. Anywhere else it may be a token.
    kept_user = user if scheme.endswith("ssh") and ":" not in user else ""
    requirement = f"{text[: url.start()]}{scheme}://{kept_user}{rest}{fragment}"
    return InstallSource(requirement, lost_credentials=bool(query) or user != kept_user)


def recorded_source() -> InstallSource:
    """Where this copy came from, by its installer's record (PEP 610)."""
    try:
        record = json.loads(metadata.distribution("tablelaw").read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        record = {}
    url = record.get("url", "")
    if vcs := record.get("vcs_info"):
        folder = f"#subdirectory={record['subdirectory']}" if "subdirectory" in record else ""
        return told_source(f"{vcs['vcs']}+{url}@{vcs['commit_id']}{folder}")
    if "dir_info" in record:
        origin = told_source(_cloned_from(url2pathname(urlsplit(url).path)))
        if origin.is_remote:
            return origin
    return told_source(url)


def _cloned_from(checkout: str) -> str:
    command = ["git", "config", "--file", f"{checkout}/.git/config", "remote.origin.url"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout
    except OSError:
        return ""
