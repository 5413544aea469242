from cli.conftest import run, run_json  # noqa: F401
