"""From starting the window to its first label, with and without `kinetrace.app.warm_up`.

    python -m benchmarks.first_start

The simulated performer stands for a second before its first gesture, so no start can be quicker.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock


def watch_window(folder, launched):
    """Run the window until its first event, and print when each stage was reached."""
    from kinetrace.app.cli import main

    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")  # As `main` would, before NumPy loads
    from numba.core import event

    from kinetrace.core import Recognizer

    recorder, step, stages = event.RecordingListener(), Recognizer.step, {}
    event.register("numba:compile", recorder)

    def watched_step(recognizer, frame):
        result = step(recognizer, frame)
        reached = {
            "person": result.people,
            "label": result.provisional or result.events,
            "event": result.events,
        }
        for stage in filter(reached.get, reached):
            stages.setdefault(stage, (time.time() - launched, time.process_time()))
        if result.events:
            compiled = {each.data["dispatcher"].py_func.__name__ for _, each in recorder.buffer}
            print(json.dumps([stages, sorted(compiled)]), flush=True)
            os._exit(0)
        return result

    with (
        mock.patch.object(Recognizer, "step", watched_step),
        mock.patch("platformdirs.user_config_path", return_value=folder),
        mock.patch("platformdirs.user_documents_path", return_value=folder),
    ):
        main(["simulated"])


def measure(is_warmed):
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"NUMBA_CACHE_DIR": folder, "QT_QPA_PLATFORM": "offscreen"}
        if is_warmed:
            began, before = time.time(), os.times().children_user
            subprocess.run(
                [sys.executable, "-m", "kinetrace.app.warm_up"], env=environment, check=True
            )
            cpu_s = os.times().children_user - before
            print(f"Warming up: {time.time() - began:.1f} s, CPU {cpu_s:.1f} s")
        command = [
            sys.executable,
            "-m",
            "benchmarks.first_start",
            "--child",
            folder,
            str(time.time()),
        ]
        stages, compiled = json.loads(subprocess.check_output(command, env=environment))
    print("After warming up:" if is_warmed else "With nothing compiled:")
    for stage, (wall_s, cpu_s) in stages.items():
        print(f"  First {stage}: {wall_s:.1f} s, CPU {cpu_s:.1f} s")
    print(f"  Compiled meanwhile: {len(compiled)}", *compiled * is_warmed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only-warmed", action="store_true")
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        watch_window(Path(arguments.child[0]), float(arguments.child[1]))
    for is_warmed in (True,) if arguments.only_warmed else (True, False):
        measure(is_warmed)


if __name__ == "__main__":
    main()
