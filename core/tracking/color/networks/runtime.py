"""Runs the bundled networks with LiteRT, each on the thread that asks."""

import os
import threading
from contextlib import ExitStack, suppress
from functools import cache
from importlib import resources
from pathlib import Path

import numpy as np

_loaded = threading.local()  # An interpreter holds its input, so threads cannot share one
_starting = threading.Lock()


def run(
    name: str, patch: np.ndarray, outputs: tuple[int, ...], signed: bool = False
) -> list[np.ndarray]:
    """The chosen outputs of a network, without their batch axis, for a uint8 RGB patch.

    signed: the network wants levels from -1 to 1, and not from 0 to 1.
    """
    interpreters = vars(_loaded).setdefault("interpreters", {})
    if (name, outputs) not in interpreters:
        with _starting:
            _start_quietly()
        interpreters[name, outputs] = _Interpreter(_pruned(name, outputs))
    return interpreters[name, outputs].run(patch, signed)


class _Interpreter:
    def __init__(self, model: bytes) -> None:
        # Imported late, so that depth cameras and landmark files never wait for it.
        from ai_edge_litert.interpreter import Interpreter

        self._litert = Interpreter(model_content=model, num_threads=1)
        self._litert.allocate_tensors()
        self._input = self._litert.get_input_details()[0]["index"]
        self._outputs = [details["index"] for details in self._litert.get_output_details()]

    def run(self, patch: np.ndarray, signed: bool) -> list[np.ndarray]:
        levels = patch.astype(np.float32)
        levels *= (2 if signed else 1) / 255
        if signed:
            levels -= 1
        self._litert.set_tensor(self._input, levels[None])
        self._litert.invoke()
        return [self._litert.get_tensor(index)[0] for index in self._outputs]


@cache
def _start_quietly() -> None:
    """LiteRT announces its first interpreter on standard error, whatever its log level."""
    smallest = _pruned("hand_recrop", (0,))
    with ExitStack() as stack:
        with suppress(OSError):  # A windowed program may have no standard error
            kept = stack.enter_context(os.fdopen(os.dup(2), "wb"))
            stack.callback(os.dup2, kept.fileno(), 2)
            os.dup2(stack.enter_context(Path(os.devnull).open("wb")).fileno(), 2)
        _Interpreter(smallest)


@cache
def _pruned(name: str, outputs: tuple[int, ...]) -> bytes:
    """A network without the layers that only its other outputs need.

    LiteRT computes every output, and the pose network spends a quarter of its time on the mask.
    """
    import flatbuffers
    from ai_edge_litert.schema_py_generated import Model, ModelT

    stored = resources.files("kinetrace.assets").joinpath(f"{name}.tflite").read_bytes()
    if outputs == tuple(range(Model.GetRootAs(stored).Subgraphs(0).OutputsLength())):
        return stored
    model = ModelT.InitFromPackedBuf(stored, 0)
    graph = model.subgraphs[0]
    graph.outputs = [graph.outputs[n] for n in outputs]
    needed, kept = set(graph.outputs), []
    for operator in reversed(graph.operators):
        if needed.intersection(operator.outputs):
            kept.append(operator)
            needed.update(operator.inputs)
    graph.operators = kept[::-1]
    builder = flatbuffers.Builder(len(stored))
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())
