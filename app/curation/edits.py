"""Changes that reach through a whole project: its labels, bindings, model and report.

Each function only works out what would change. `apply_changes` then does all of it or none.
"""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from kinetrace.app.curation.catalog import Catalog, Recording, read_catalog
from kinetrace.app.outputs.bindings import load_bindings, save_bindings
from kinetrace.app.project import Project
from kinetrace.app.reports.stored import checksum, load_report, report_path
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING, Label, is_posture
from kinetrace.core.journal import Change, apply_changes, contents_of
from kinetrace.core.labels import clean_label, labels_path
from kinetrace.core.labels.reading import read_sheet
from kinetrace.core.labels.sheet import Row, Sheet
from kinetrace.core.labels.writing import as_stored, sheet_bytes
from kinetrace.core.models.file import load_model, save_model
from kinetrace.devices.datasets.dataset import FileFrames
from kinetrace.devices.manifest import Manifest

type Names = Mapping[str, str | None]  # Each old name's new one, or None for none


def rename_gesture(project: Project, old: str, new: str) -> list[Change]:
    """To the name of another gesture, this merges the two."""
    if is_posture(new := clean_label(new)):
        raise KinetraceError(
            "Names that start with posture: are kept for postures. Choose another."
        )
    if new == old:
        return []
    is_gesture = new != NOTHING
    return _renaming(project, old, new, new if is_gesture else None)


def delete_gesture(project: Project, name: str) -> list[Change]:
    """Its labels go. The recordings stay."""
    return _renaming(project, name, None, None)


def leave_out_gesture(project: Project, name: str, is_left_out: bool) -> list[Change]:
    """Its labels and binding stay, but it leaves the model and training."""
    manifest = _readable_catalog(project).manifest
    left_out = manifest.left_out | {name} if is_left_out else manifest.left_out - {name}
    changes = _of_manifest(manifest, replace(manifest, left_out=left_out))
    return changes + (_of_model(project, {name: None}) if is_left_out else [])


def name_people(project: Project, people: Mapping[Path, str]) -> list[Change]:
    """Say who performs every label of these recordings."""
    catalog = _readable_catalog(project)

    def named(recording: Recording, label: Label) -> Label:
        return replace(label, subject=people.get(recording.path, label.subject))

    manifest, changes = catalog.manifest, []
    is_cleared = any(one.people and people.get(one.path) == "" for one in catalog.labelled)
    if is_cleared:  # Or a guess could be back at once
        people = {
            one.path: one.labels[0].subject for one in catalog.labelled if one.is_guessed
        } | dict(people)
        changes = _of_manifest(manifest, replace(manifest, guess_people=False))
    return changes + list(_of_labels(catalog.labelled, manifest, named))


def undo(project: Project, changes: Sequence[Change]) -> list[Change]:
    """What takes `changes` back. A model that has been trained since then stays."""
    back = [change.reversed() for change in changes]
    of_model = project.model_path, report_path(project.model_path)
    if any(one.path in of_model and contents_of(one.path) != one.old for one in back):
        return [one for one in back if one.path not in of_model]
    return back


def carry_out(project: Project, changes: Sequence[Change]) -> None:
    with project.saving():
        apply_changes(project.folder, changes)


def _readable_catalog(project: Project) -> Catalog:
    catalog = read_catalog(project)
    if catalog.problems:
        raise KinetraceError(
            f"Nothing was changed, as a file cannot be read. {catalog.problems[0]}"
        )
    return catalog


def _renaming(project: Project, old: str, label: str | None, gesture: str | None) -> list[Change]:
    catalog = _readable_catalog(project)

    def renamed(_: Recording, one: Label) -> Label | None:
        if one.label != old:
            return one
        return replace(one, label=label) if label else None

    manifest = catalog.manifest
    left_out = manifest.left_out - {old}
    if gesture and old in manifest.left_out and gesture not in catalog.gestures:
        left_out |= {gesture}
    return [
        *_of_labels(catalog.labelled, manifest, renamed),
        *_of_manifest(manifest, replace(manifest, left_out=left_out)),
        *_of_bindings(project, old, gesture),
        *_of_model(project, {old: None if gesture in left_out else gesture}),
    ]


def _of_labels(
    recordings: Sequence[Recording],
    manifest: Manifest,
    edit: Callable[[Recording, Label], Label | None],
) -> Iterator[Change]:
    """Clips that only their folder or name labels all get a labels file."""
    for recording in recordings:
        path = labels_path(recording.path)
        old = _contents(path)
        sheet = read_sheet(path) if old is not None else _sheet_of_clip(recording, manifest)
        edited = ((edit(recording, row.label), row) for row in sheet.rows)
        rows = tuple(replace(row, label=as_stored(label)) for label, row in edited if label)
        if rows != sheet.rows or old is None:
            yield Change(path, old, sheet_bytes(replace(sheet, rows=rows)))


def _sheet_of_clip(recording: Recording, manifest: Manifest) -> Sheet:
    duration_s = FileFrames(recording.path, manifest.options_for(recording.path)).duration_s
    if duration_s is None:
        raise KinetraceError(f"Nothing was changed, as {recording.path} cannot be read. Remove it.")
    return Sheet(tuple(Row(replace(one, end=min(one.end, duration_s))) for one in recording.labels))


def _of_manifest(old: Manifest, new: Manifest) -> list[Change]:
    return [Change(old.path, _contents(old.path), new.contents())] if new != old else []


def _of_bindings(project: Project, old: str, new: str | None) -> list[Change]:
    """In a merge, the binding of the gesture that keeps its name stays."""
    path = project.bindings_path
    before, bindings = _contents(path), load_bindings(path)
    if old not in (bound := bindings.labels):
        return []
    gestures = tuple(
        msgspec.structs.replace(binding, label=new or "") if binding.label == old else binding
        for binding in bindings.gestures
        if binding.label != old or (new and new not in bound)
    )
    return [
        Change(path, before, _written(path, save_bindings, replace(bindings, gestures=gestures)))
    ]


def _of_model(project: Project, names: Names) -> list[Change]:
    """A model that would know nothing is kept: it goes when the project is next trained."""
    path = project.model_path
    if (before := _contents(path)) is None:
        return []
    model, report = load_model(path), load_report(path)
    known = {old: new for old, new in names.items() if old in model.labels}
    if not known or not any(known.get(label, label) for label in model.labels):
        return []
    changes = [Change(path, before, after := _written(path, save_model, model.renamed(known)))]
    if report:
        report = replace(report.renamed(known), model_sha256=checksum(after))
        changes.append(
            Change(report_path(path), _contents(report_path(path)), report.contents(path.parent))
        )
    return changes


def _written[Value](path: Path, save: Callable[[Value, Path], object], value: Value) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        save(value, draft := Path(folder, path.name))
        return draft.read_bytes()


def _contents(path: Path) -> bytes | None:
    try:
        return contents_of(path)
    except OSError as error:
        raise KinetraceError(
            f"{path} cannot be read ({error.strerror}), so nothing was changed."
        ) from None
