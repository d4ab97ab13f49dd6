"""The experiments of He et al. (2020) on DMTI-MsHOG and the L2-CRC."""

from itertools import compress, product

import numpy as np

from kinetrace.app.experiments.result import ACCURACY, PAPER, Panel, Plan, Result, Row
from kinetrace.core.errors import KinetraceError
from kinetrace.core.evaluation.protocols import PROTOCOLS
from kinetrace.core.evaluation.reports import split_report
from kinetrace.core.features.dmti_mshog import BINS, SCALES, multi_scale_hog
from kinetrace.core.features.traces import trace_images
from kinetrace.core.models.recipe import Recipe

_MEAN = "mean"
_PAPER_FEATURES = "dmti-mshog"
_PAPER_SUBSETS = {
    ("test-one", _MEAN): 97.8,
    ("test-two", _MEAN): 100.0,
    ("cross-subject", "AS2"): 92.9,
    ("cross-subject", _MEAN): 94.91,
}
_PAPER_AS2_BY_SCALES = {1: 78.76, 2: 84.07, 3: 92.9, 4: 86.73}
_PAPER_GESTURES = {"crc": 94.70, "svm": 94.17}
_SWEPT_BINS = (4, 6, 9, 12, 18, 24, 36)
_AS_EVALUATE = "Training takes get the varied copies that `kinetrace evaluate` gives them."

Splits = dict[str, tuple[np.ndarray, list[np.ndarray]]]


def subsets(plan: Plan) -> Result:
    protocols = {name: _splits(plan, name) for name in ("test-one", "test-two", "cross-subject")}
    usable = [name for name, splits in protocols.items() if splits]
    if not usable:
        raise KinetraceError("No take is left to test on. Add people, or more takes of each.")
    rows = []
    for name in plan.features:
        features = plan.study.varied(name)
        recipe = Recipe(name, "elm" if name == "default" else "crc")
        for protocol in plan.each(usable):
            for row in _by_subset(plan, features, protocols[protocol], recipe):
                paper = _PAPER_SUBSETS.get((protocol, row["subset"]))
                row = {"method": f"{name} + {recipe.classifier}", "protocol": protocol} | row
                rows.append(row | ({PAPER: paper} if paper and name == _PAPER_FEATURES else {}))
    return Result(
        "Subsets under three protocols",
        "On MSR Action3D's AS1 to AS3, He et al. (2020) report 97.8% under Test One, 100% under "
        "Test Two and 94.91% across subjects, with 92.9% on AS2.",
        "Test One trains on each person's first take, Test Two on the first two, and cross-subject "
        "on the odd-numbered people. A protocol that leaves no take to test is left out. A data "
        f"set without subsets is taken whole. {_AS_EVALUATE}",
        rows,
        [Panel("subset", ACCURACY, "method", ("protocol", protocol)) for protocol in usable],
    )


def bins_and_scales(plan: Plan) -> Result:
    splits = _splits(plan, "cross-subject")
    if not splits:
        raise KinetraceError("No take is left to test on. Each subset needs at least two people.")
    images = plan.study.rows("Trace images", lambda take: trace_images(take.action_samples()))
    settings = [
        *product(["bins"], _SWEPT_BINS, [SCALES]),
        *product(["scales"], [BINS], _PAPER_AS2_BY_SCALES),
    ]
    rows = []
    for sweep, bins, scales in plan.each(settings):
        features = np.array([multi_scale_hog(own, bins, scales) for own in images])
        for row in _by_subset(plan, features, splits, Recipe(classifier="crc")):
            rows.append({"sweep": sweep, "bins": bins, "scales": scales} | row)
            if (sweep, row["subset"]) == ("scales", "AS2"):
                rows[-1][PAPER] = _PAPER_AS2_BY_SCALES[scales]
    return Result(
        "Bins and scales of the MsHOG",
        "Across subjects on MSR Action3D, He et al. (2020) found that accuracy rises with the bins "
        "up to 18, where it passes 94.5%, and that 3 scales are far better than 1, 2 or 4.",
        "dmti-mshog with crc, trained on the odd-numbered people's takes as they were recorded, "
        "without varied copies.",
        rows,
        [Panel(sweep, ACCURACY, "subset", ("sweep", sweep)) for sweep in ("bins", "scales")],
    )


def hand_gestures(plan: Plan) -> Result:
    study = plan.study
    splits = PROTOCOLS["leave-one-subject-out"](study.takes, 0)
    rows, reports = [], []
    for name in plan.features:
        described = study.described(study.varied(name))
        for classifier in ("elm",) if name == "default" else ("crc", "svm"):
            method = f"{name} + {classifier}"
            report = split_report(
                described, splits, Recipe(name, classifier), method, study.progress
            )
            reports.append(report)
            shares = report.summary()["split_accuracies"]
            rows += [
                {"method": method, "person": split[0][0].subject, ACCURACY: round(100 * share, 2)}
                for split, share in zip(report.splits, shares, strict=True)
            ]
            rows.append(
                {"method": method, "person": "all", ACCURACY: round(100 * report.accuracy, 2)}
            )
            if name == _PAPER_FEATURES:
                rows[-1][PAPER] = _PAPER_GESTURES[classifier]
    return Result(
        "Leave one subject out, CRC against SVM",
        "On MSR Gesture3D, He et al. (2020) report 94.70% with the CRC and 94.17% with an SVM. "
        "Person 1 was the hardest, 9 and 10 were nearly perfect, and only store, finish and j "
        "fell below 90%.",
        f"Each person is tested in turn, after training on all the others. {_AS_EVALUATE}",
        rows,
        [Panel("person", ACCURACY, "method")],
        reports[0],
    )


def _splits(plan: Plan, protocol: str) -> Splits:
    """For each subset that has takes on both sides, masks of its takes and of those that train."""
    study, found = plan.study, {}
    for subset, labels in (plan.subsets or {"all": frozenset(study.labels)}).items():
        among = np.isin(study.labels, list(labels))
        splits = PROTOCOLS[protocol](list(compress(study.takes, among)), 0) if among.any() else []
        if splits and all(0 < training.sum() < len(training) for training in splits):
            found[subset] = among, splits
    return found


def _by_subset(plan: Plan, features: np.ndarray, splits: Splits, recipe: Recipe) -> list[Row]:
    shares = {
        subset: split_report(plan.study.described(features, among), masks, recipe, subset).accuracy
        for subset, (among, masks) in splits.items()
    }
    if len(shares) > 1:
        shares[_MEAN] = float(np.mean(list(shares.values())))
    return [{"subset": name, ACCURACY: round(100 * share, 2)} for name, share in shares.items()]
