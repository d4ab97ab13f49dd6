"""Asking where an export should go."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import platformdirs
from PySide6.QtWidgets import QFileDialog, QMenu, QPushButton, QWidget

from kinetrace.app.exports.destination import REPLACEABLE_SUFFIXES, unused_path
from kinetrace.app.window.widgets.parts import action, menu_button, tell
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.errors import KinetraceError

_FOLDER_SETTING = "replay/export_folder"


def ask_where_to_export(
    parent: QWidget,
    workspace: Workspace,
    title: str,
    stem: str,
    ending: str,
    export: Callable[[Path], object],
) -> None:
    """`ending` follows `stem` in the proposed name. Without a suffix, it is a folder's."""

    def go_on(name: str) -> None:
        workspace.settings.setValue(_FOLDER_SETTING, str(Path(name).parent))
        try:
            export(Path(name))
        except KinetraceError as error:
            tell(parent.window(), "Not exported", str(error))

    # Not the project's folder, where an exported video would pass for a recording.
    folder = workspace.settings.value(_FOLDER_SETTING) or platformdirs.user_documents_path()
    proposed, suffix = unused_path(Path(str(folder), stem + ending)), Path("x" + ending).suffix
    dialog = QFileDialog(parent.window(), title, str(proposed.parent))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, suffix not in REPLACEABLE_SUFFIXES)
    dialog.setNameFilter(f"{title} (*{suffix})")
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(proposed.name)
    dialog.fileSelected.connect(go_on)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def document_button(
    workspace: Workspace, text: str, name: str, write: Callable[[Path], None]
) -> QPushButton:
    """Offers a document of the project as HTML or as CSV."""

    def export(path: Path) -> None:
        write(path)
        workspace.say(f"Exported {path}")

    def ask(title: str, suffix: str) -> None:
        ask_where_to_export(
            made, workspace, title, workspace.project.name, f"-{name}{suffix}", export
        )

    made = menu_button(menu := QMenu(), text)
    menu.setParent(made, menu.windowFlags())
    made.setAutoDefault(False)
    for title, suffix in (("Web page", ".html"), ("Table", ".csv")):
        action(menu, f"{title} ({suffix})…", partial(ask, title, suffix))
    return made
