"""The experiments of the three papers, each as a table, a plot and a short page."""

from collections.abc import Callable
from typing import NamedTuple

from kinetrace.app.experiments import elm, robustness, trace_images
from kinetrace.app.experiments.result import Plan, Result


class Experiment(NamedTuple):
    """features: those that it compares unless the user names others.
    needs: the optional modules that it imports, besides matplotlib.
    """

    run: Callable[[Plan], Result]
    features: tuple[str, ...]
    needs: tuple[str, ...] = ()


EXPERIMENTS = {
    "hidden-nodes": Experiment(elm.hidden_nodes, ("mhi-hu", "hog3d", "default")),
    "training-size": Experiment(elm.training_size, ("mhi-hu", "default")),
    "activations": Experiment(elm.activations, ("mhi-hu", "default")),
    "classifiers": Experiment(elm.classifiers, ("mhi-hu", "default"), ("sklearn",)),
    "noise": Experiment(robustness.noise, ("hog3d",), ("sklearn",)),
    "conditions": Experiment(robustness.conditions, ("mhi-hu", "default"), ("hmmlearn",)),
    "subsets": Experiment(trace_images.subsets, ("dmti-mshog", "default")),
    "bins-and-scales": Experiment(trace_images.bins_and_scales, ()),
    "hand-gestures": Experiment(
        trace_images.hand_gestures, ("dmti-mshog", "default"), ("sklearn",)
    ),
}
