"""Run one command, or only decode its files, then print the CPU time and the peak memory."""

import json
import sys
import time
from collections import deque
from pathlib import Path

from benchmarks.window import peak_megabytes


def main(command: str, *arguments: str) -> None:
    if command == "decode-file":
        from kinetrace.devices import SourceOptions, open_source

        deque(open_source(Path(arguments[0]), SourceOptions(color=False)), maxlen=0)
    elif command == "decode-set":
        from kinetrace.devices.datasets import load_examples

        for example in load_examples(list(map(Path, arguments))).examples:
            deque(example.read(), maxlen=0)
    else:
        from kinetrace.app import cli

        try:
            cli.main([command, *arguments])
        except SystemExit as ending:
            if ending.code:
                raise
    print(json.dumps([time.process_time(), peak_megabytes()]))


if __name__ == "__main__":
    main(*sys.argv[1:])
