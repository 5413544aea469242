# Builds dist/tablelaw/, which needs no Python: pyinstaller bundle/tablelaw.spec
#
# It is a folder and not one file, which would be unpacked again by every process that starts.

from pathlib import Path

from PyInstaller.utils.hooks import (
    collect_data_files,
    collect_dynamic_libs,
    collect_submodules,
    copy_metadata,
)

checkout = Path(SPECPATH).parent

found = Analysis(
    ["start.py"],
    # These are imported by name, where PyInstaller cannot see it.
    hiddenimports=[
        *collect_submodules("tablelaw"),
        *collect_submodules("chardet"),
    ],
    binaries=collect_dynamic_libs("wasmtime", search_patterns=["*.so", "*.dll", "*.dylib"]),
    datas=[
        *collect_data_files("tablelaw"),
        *collect_data_files("chardet"),
        *copy_metadata("tablelaw", recursive=True),  # Its version, and its libraries' licences.
        *((checkout / it, f"tablelaw/shipped/{it}") for it in ("docs", "rulesets", "schemas")),
    ],
    excludes=["tkinter"],
    hooksconfig={"matplotlib": {"backends": "SVG"}},
)
# That record names the builder's folder, which `init` would write into a GM's workflows.
data = [entry for entry in found.datas if not entry[0].endswith("direct_url.json")]

# With a console it can take commands, and its window shows that it is running.
program = EXE(PYZ(found.pure), found.scripts, name="tablelaw", exclude_binaries=True, console=True)
COLLECT(program, found.binaries, data, name="tablelaw")
