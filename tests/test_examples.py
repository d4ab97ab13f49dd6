"""Each example, in the real program that it is for."""

import os
import runpy
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import Queue
from urllib.parse import unquote

import pytest

from kinetrace.app.outputs import Dispatcher, OscSender, OscTarget
from kinetrace.app.outputs.websocket import WebSocketServer
from tests.app.outputs.people import landmarks, person, step, wait_for

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
PATIENCE_S = 120
CHROMIUM_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]
# Shows the example in a frame and reports what it draws, and tries the socket from a sandbox.
OBSERVER = """<!doctype html><script>
  let sandboxed;
  onmessage = (event) => sandboxed = event.data;
</script>
<iframe id=page src="/hands.html?port=PORT"></iframe>
<iframe sandbox=allow-scripts srcdoc="<script>
  const socket = new WebSocket('ws://127.0.0.1:PORT');
  socket.onopen = socket.onerror = (event) => parent.postMessage(event.type, '*');
</script>"></iframe>
<script>
  setInterval(() => {
    const find = (selector) => page.contentDocument.querySelector(selector);
    const hand = find('.right_hand')?.style, label = find('#gesture')?.textContent;
    if (sandboxed && label && hand?.left)
      fetch('/seen/' + encodeURIComponent([sandboxed, label, hand.left, hand.top].join(' ')));
  }, 50);
</script>"""


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        watchdog = threading.Timer(PATIENCE_S, process.kill)  # Which ends any wait for its output
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.terminate()


def test_the_web_page_draws_a_hand_in_chromium_and_a_sandboxed_frame_reads_nothing(
    require, tmp_path
):
    require(chromium := shutil.which("chromium"), "Chromium")
    server, seen = WebSocketServer(0), Queue()
    shutil.copy(EXAMPLES / "hands.html", tmp_path)
    (tmp_path / "index.html").write_text(OBSERVER.replace("PORT", str(server.port)))

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            if self.path.startswith("/seen/"):
                seen.put(unquote(self.path[6:]))

    site = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path))
    threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
    address = f"http://localhost:{site.server_port}/"
    command = [chromium, *CHROMIUM_FLAGS, f"--user-data-dir={tmp_path / 'profile'}", address]
    with site, Dispatcher() as dispatcher, running(*command, stderr=subprocess.DEVNULL):
        dispatcher.sends_values = True
        dispatcher.connect("WebSocket", server)
        wait_for(lambda: server.page_count)
        marks = landmarks(right=(1.1, 0.8))
        for time_s in range(1, 10 * PATIENCE_S):  # As a camera would, until the page has drawn
            dispatcher.step(step(time_s, person(marks=marks), **{"<b>clap</b>": 1}))
            if not seen.empty():
                break
            time.sleep(0.1)
        site.shutdown()
    assert seen.get_nowait() == "error <b>clap</b> 75% 25%"


def test_the_patch_plays_the_right_hands_height_in_pure_data(require, tmp_path):
    require(pd := shutil.which("pd"), "Pure Data")
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    # The same patch on a free port, with a printed pitch meter where its loudspeaker was.
    patch = (EXAMPLES / "theremin.pd").read_text().replace("-b 9000", f"-b {port} 127.0.0.1")
    (tmp_path / "theremin.pd").write_text(patch.replace(" dac~;", " meter;"))
    (tmp_path / "meter.pd").write_text(
        "#N canvas 0 0 99 99 12; #X obj 0 0 inlet~; #X obj 9 0 inlet~; #X obj 0 9 sigmund~ pitch;"
        "#X obj 0 19 print pitch; #X connect 0 0 2 0; #X connect 2 0 3 0;"
    )
    command = [pd, "-nogui", "-noaudio", "-nomidi", "-noprefs", "-stderr", tmp_path / "theremin.pd"]
    with (
        running(*command, stderr=subprocess.PIPE, text=True) as process,
        Dispatcher() as dispatcher,
    ):
        lines = (line for line, _ in zip(process.stderr, range(5000), strict=False))
        assert any(line.startswith("pitch:") for line in lines)
        dispatcher.sends_values = True
        dispatcher.connect("OSC", OscSender(OscTarget(port=port)))
        player = person(marks=landmarks(right=(0.3, 0), left=(-0.3, 0.5)))
        onlooker = person(2, marks=landmarks(right=(0.3, 0.7)))
        dispatcher.step(step(1, player, onlooker, clap=1))
        assert any(line.startswith("gesture: clap 0.75") for line in lines)
        pitches = (float(line.split()[1]) for line in lines if line.startswith("pitch:"))
        assert any(pitch == pytest.approx(66, abs=0.1) for pitch in pitches)


def test_the_python_example_greets_a_visitor(monkeypatch, capsys):
    take = ROOT / "tests" / "fixtures" / "format-1" / "take.mkv"
    monkeypatch.setattr(sys, "argv", ["visitors.py", str(take)])
    runpy.run_path(EXAMPLES / "visitors.py")
    assert capsys.readouterr().out.splitlines()[0] == "Hello, visitor 1"
