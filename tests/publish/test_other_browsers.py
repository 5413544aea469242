"""The referee plays a fight in Firefox and in WebKit.

Neither needs a driver: a page taps through the referee in a frame, and posts what it then reads.
"""

import os
import queue
import shutil
import signal
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import tablelaw

pytestmark = pytest.mark.slow

TAPPER = """<!doctype html><iframe src="index.html"></iframe><script>
const wanted = ["Fight", "First round", "Next round"];
const tapping = setInterval(() => {
  const page = document.querySelector("iframe").contentDocument;
  const buttons = [...page.querySelectorAll(".thumbs button")];
  const next = buttons.find((it) => wanted.includes(it.textContent));
  const heading = page.querySelector(".thumbs h1");
  if (next) return next.click();
  if (!heading) return;
  clearInterval(tapping);
  fetch("seen", { method: "POST", body: heading.textContent });
}, 50);
</script>"""


def firefox(profile):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    return program and [program, "--headless", "--no-remote", "--profile", profile]


def webkit(_):
    program = next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"), None)
    return program and shutil.which("xvfb-run") and ["xvfb-run", "-a", program]


@pytest.mark.parametrize("command_for", [firefox, webkit])
def test_the_referee_plays_a_fight(published, tmp_path, command_for):
    (home := tmp_path / "home").mkdir()
    if not (command := command_for(home)):
        give_up = pytest.fail if os.environ.get("TABLELAW_NEEDS_BROWSER") else pytest.skip
        give_up("This browser is not installed.")
    site = published("larp/ambush", sheets=True)
    (site / "tapper.html").write_text(TAPPER)
    seen = queue.Queue()

    class Host(SimpleHTTPRequestHandler):
        def do_POST(self):
            seen.put(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_response(204)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=site)) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{host.server_port}/tapper.html"
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        environment = os.environ | {"HOME": str(home)}
        browser = subprocess.Popen(
            [*command, address], env=environment, start_new_session=True, **quiet
        )
        try:
            verdict = seen.get(timeout=120)
        finally:
            os.killpg(browser.pid, signal.SIGTERM)
            browser.wait()
            host.shutdown()
    fight = tablelaw.Encounter("larp/ambush").fight()
    assert verdict == f"Victory for {fight.winner}, at round {fight.length}."
