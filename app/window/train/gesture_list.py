"""The project's gestures and people, with the commands that change them everywhere at once."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QMenu, QVBoxLayout, QWidget

from kinetrace.app.curation import edits
from kinetrace.app.curation.catalog import Catalog
from kinetrace.app.reports.wording import counted, people_text
from kinetrace.app.window import theme
from kinetrace.app.window.train.curator import Curator
from kinetrace.app.window.train.gestures import add_gesture_row, gesture_tree
from kinetrace.app.window.train.sorting import ImportDialog, PeopleDialog
from kinetrace.app.window.widgets.form import Form
from kinetrace.app.window.widgets.parts import (
    action,
    as_caption,
    as_tooltip,
    button,
    empty_menu,
    menu_button,
)
from kinetrace.core.events import NOTHING
from kinetrace.core.labels import clean_label

_NAME = Qt.ItemDataRole.UserRole


class GestureList(QWidget):
    def __init__(self, curator: Curator) -> None:
        super().__init__()
        self._curator = curator
        self._catalog: Catalog | None = None
        self.tree = gesture_tree("Gestures to learn")
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.import_menu, self.menu = QMenu("&Import", self), QMenu("&Gesture", self)
        action(
            self.import_menu,
            "Videos…",
            partial(self._ask_for_files, QFileDialog.FileMode.ExistingFiles),
        )
        action(
            self.import_menu,
            "A folder…",
            partial(self._ask_for_files, QFileDialog.FileMode.Directory),
        )
        self.rename = action(self.menu, "Rename…", self._rename, "F2")
        self.merge_menu = self.menu.addMenu("Merge into")
        self.leave_out = action(self.menu, "Leave out", self._toggle_left_out)
        self.leave_out.setCheckable(True)
        self.delete = action(self.menu, "Delete its labels", self._delete)
        self.menu.addSeparator()
        self.undo = action(self.menu, "Undo", curator.undo, "Ctrl+Z")
        self.import_button = menu_button(self.import_menu, "Import")
        self.edit_button = menu_button(self.menu, "Edit")
        self.undo_button = button("Undo", self.undo.trigger)
        self.people_button = button("", self._ask_for_people)
        self._lay_out()
        self.merge_menu.aboutToShow.connect(self._offer_merges)
        self.tree.itemSelectionChanged.connect(self._enable)
        self.tree.itemDoubleClicked.connect(lambda: self.rename.trigger())
        self.tree.customContextMenuRequested.connect(self._show_menu)

    def _lay_out(self) -> None:
        row = QHBoxLayout()
        for each in (self.import_button, self.edit_button, self.undo_button):
            row.addWidget(each)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.tree, 1)
        column.addLayout(row)
        column.addWidget(self.people_button)

    @property
    def chosen(self) -> str:
        return next((item.data(0, _NAME) for item in self.tree.selectedItems()), "")

    def show_catalog(self, catalog: Catalog) -> None:
        chosen, scrolled, self._catalog = (
            self.chosen,
            self.tree.verticalScrollBar().value(),
            catalog,
        )
        self.tree.clear()
        for gesture, count in catalog.gestures.items():
            row = add_gesture_row(self.tree, gesture, count)
            row.setFlags(row.flags() | Qt.ItemFlag.ItemIsSelectable)
            row.setData(0, _NAME, gesture)
            row.setSelected(gesture == chosen)
            if gesture in catalog.manifest.left_out:
                row.setText(1, "left out")
                row.setForeground(0, QColor(theme.FAINT))
        self.tree.verticalScrollBar().setValue(scrolled)
        count = len(catalog.people)
        guessed = ", guessed" if catalog.people_from else ""
        self.people_button.setText(f"People: {count or 'none'} named{guessed}…")
        self.people_button.setToolTip(as_tooltip(people_text(catalog.people, catalog.people_from)))
        self.people_button.setEnabled(bool(catalog.labelled))
        self._enable()

    def import_paths(self, paths: Sequence[Path]) -> None:
        ImportDialog(self, paths, self._curator.add).open()

    def allow_edits(self, allowed: bool) -> None:
        self.setEnabled(allowed)
        self._enable()

    def _enable(self) -> None:
        chosen, undoable = self.chosen if self.isEnabled() else "", self._curator.undoable
        for each in (self.rename, self.merge_menu.menuAction(), self.leave_out, self.delete):
            each.setEnabled(bool(chosen))
        self.leave_out.setChecked(bool(self._catalog and chosen in self._catalog.manifest.left_out))
        self.edit_button.setToolTip("" if chosen else "Choose a gesture first")
        self.undo.setText(as_caption(f"Undo {undoable}".strip()))
        self.undo_button.setToolTip(as_tooltip(f"Undo {undoable}"))
        for one in (self.undo, self.undo_button):
            one.setEnabled(bool(undoable) and self.isEnabled())

    def _show_menu(self, point: QPoint) -> None:
        self.menu.popup(self.tree.viewport().mapToGlobal(point))

    def _ask_for_files(self, mode: QFileDialog.FileMode) -> None:
        is_folder = mode is QFileDialog.FileMode.Directory
        title = (
            "Import one gesture's folder, or a folder of those" if is_folder else "Import videos"
        )
        dialog = QFileDialog(self.window(), title)
        dialog.setFileMode(mode)
        dialog.filesSelected.connect(
            lambda names: self.import_paths(list(map(Path, names))),
            Qt.ConnectionType.QueuedConnection,
        )
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _ask_for_people(self) -> None:
        if self._catalog:
            PeopleDialog(self, self._catalog, self._curator).open()

    def _rename(self) -> None:
        old = self.chosen
        Form(
            self,
            "Rename in the whole project",
            {"New name": old},
            lambda new: self._rename_to(old, clean_label(new)),
        ).open()

    def _rename_to(self, old: str, new: str) -> None:
        if self._catalog and new in self._catalog.gestures:
            self._curator.edit(
                f'merge "{old}" into "{new}"', partial(edits.rename_gesture, old=old, new=new)
            )
        else:
            self._curator.rename(f'rename "{old}" to "{new}"', old, new)

    def _offer_merges(self) -> None:
        empty_menu(self.merge_menu)
        others = dict.fromkeys([*(self._catalog.gestures if self._catalog else ()), NOTHING])
        for other in others:
            if other != self.chosen:
                action(
                    self.merge_menu, as_caption(other), partial(self._rename_to, self.chosen, other)
                )

    def _toggle_left_out(self) -> None:
        name, is_out = self.chosen, self.leave_out.isChecked()
        title = f'leave out "{name}"' if is_out else f'take "{name}" back in'
        self._curator.edit(title, partial(edits.leave_out_gesture, name=name, is_left_out=is_out))

    def _delete(self) -> None:
        count = counted(self._catalog.gestures[self.chosen] if self._catalog else 0, "label")
        self._curator.edit(
            f'delete {count} of "{self.chosen}"', partial(edits.delete_gesture, name=self.chosen)
        )
