"""pyk4a's compiled module, which is built only for an older Python, called through a pipe.

Imported, it stands under pyk4a's own Python code and passes each call on. Run by the Python in
K4A_PYTHON, it answers with the real module and Microsoft's library.
"""

import os
import pickle
import subprocess
import sys
import warnings
from functools import cache, partial


class Handle(int):
    """The number of a capsule, which cannot leave the process that made it."""


class Sender(pickle.Pickler):
    def persistent_id(self, value):
        if type(value).__name__ == "PyCapsule":
            CAPSULES.append(value)
            return len(CAPSULES) - 1
        return int(value) if isinstance(value, Handle) else None


class Receiver(pickle.Unpickler):
    def persistent_load(self, number):
        return CAPSULES[number] if __name__ == "__main__" else Handle(number)


CAPSULES = [None]  # To pyk4a, the handle 0 would be none


def send(value, pipe):
    Sender(pipe, protocol=4).dump(value)
    pipe.flush()


@cache
def server():
    command = [os.environ["K4A_PYTHON"], "-I", __file__]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def call(name, *arguments):
    send((name, arguments), server().stdin)
    with warnings.catch_warnings(action="ignore"):  # The older NumPy's pickles name numpy.core
        return Receiver(server().stdout).load()


def __getattr__(name):
    if name.startswith("_"):
        raise AttributeError(name)
    return partial(call, name)


def serve():
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # The library logs to standard output
    from pyk4a import k4a_module

    while sys.stdin.buffer.peek():
        name, arguments = Receiver(sys.stdin.buffer).load()
        send(getattr(k4a_module, name)(*arguments), replies)


if __name__ == "__main__":
    serve()
