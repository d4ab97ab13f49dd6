"""Time every path beside its peers, and print the figures for docs/speed.md.

    python -m benchmarks.speed DATA [PART...]

With no PART, all run but `hour`. Use a quiet Linux or macOS machine. The first run installs
MediaPipe and hpelm into .venv-mediapipe and .venv-hpelm, which need Python 3.11 or 3.12. The `elm`
part needs the `experiments` extra. Without a display, start it with `xvfb-run -a`.
"""

import argparse
import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from pkgutil import resolve_name

from benchmarks.timing.report import hardware, markdown

# Each part is a function from the data folder to rows, and runs in a process of its own.
PARTS = {
    "step": "steps:beside_peers",
    "breakdown": "steps:breakdown",
    "elm": "elm:beside_peers",
    "recognize": "commands:recognize",
    "msr": "commands:train_and_evaluate",
    "window": "screens:live",
    "help": "commands:help_text",
    "hour": "steps:hour",
    "scaling": "scaling:growth",
    "features": "steps:features",
    "seeking": "screens:seek",
    "replay": "screens:replay_and_export",
    "teaching": "screens:teach",
}


def measure(part: str, data: Path) -> list:
    return list(resolve_name(f"benchmarks.timing.{PARTS[part]}")(data))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder of msr-action3d")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join([*PARTS, "all"]))
    options = parser.parse_args()
    if unknown := set(options.parts) - {*PARTS, "all"}:
        parser.error(f"there is no part {unknown.pop()}; choose from {', '.join(PARTS)}")
    parts = options.parts or [part for part in PARTS if part != "hour"]
    # As the `kinetrace` command does. The peers inherit it.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    rows, failures = [], []
    for part in PARTS if "all" in parts else parts:
        began = time.perf_counter()
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            try:
                rows += process.submit(measure, part, options.data).result()
            except (Exception, SystemExit) as error:  # The other parts' figures are still wanted
                failures.append(f"`{part}` was not measured: {error}")
        print(f"{part}: {time.perf_counter() - began:.0f} s", file=sys.stderr, flush=True)
    print(hardware(), markdown(rows), *failures, sep="\n\n")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
