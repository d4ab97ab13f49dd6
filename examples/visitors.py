"""Greet each visitor, and print what they do.

python examples/visitors.py webcam

SOURCE is anything that `kinetrace recognize` takes.
"""

import sys

from kinetrace.core import KinetraceError, Recognizer, load_model
from kinetrace.devices import open_source


def greet(name: str) -> None:
    with open_source(name) as source:
        recognizer = Recognizer(load_model(modality=source.modality), trust_scale=source.is_live)
        present: set[int] = set()
        for frame in source:
            step = recognizer.step(frame)
            here = {person.number for person in step.people}
            for number in sorted(here - present):
                print(f"Hello, visitor {number}")
            for event in step.events:
                print(f"Visitor {event.person}: {event.label}")
            for number in sorted(present - here):
                print(f"Goodbye, visitor {number}")
            present = here
        for event in recognizer.finish():  # A gesture that ends with the file
            print(f"Visitor {event.person}: {event.label}")


try:
    greet(sys.argv[1] if len(sys.argv) > 1 else "simulated")
except KinetraceError as error:  # Such as a camera that is not connected
    sys.exit(str(error))
