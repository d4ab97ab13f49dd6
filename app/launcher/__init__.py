"""An entry among the user's applications that opens the window with this very Python."""

import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import platformdirs

from kinetrace.app.launcher import icons
from kinetrace.core.errors import KinetraceError

_ARGUMENTS = ("-P", "-m", "kinetrace.app")
_BUNDLE_ID = "kinetrace.launcher"
_PURPOSE = "Recognise body movements from a camera"


def make_launcher() -> Path:
    """Make or renew it, and give its path."""
    path = _launcher_path()
    remove_launcher()
    path.parent.mkdir(parents=True, exist_ok=True)
    {".lnk": _make_shortcut, ".app": _make_bundle, ".desktop": _make_entry}[path.suffix](path)
    return path


def remove_launcher() -> Path | None:
    """Give its path, if there was one."""
    path = _launcher_path()
    if not path.exists():
        return None
    if path.is_dir():
        info = path / "Contents" / "Info.plist"
        if not (info.exists() and _BUNDLE_ID.encode() in info.read_bytes()):
            raise KinetraceError(f"{path} is another program. Move it away first.")
        shutil.rmtree(path)
    else:
        path.unlink()
        for suffix in (".ico", ".svg"):
            _icon_path(suffix).unlink(missing_ok=True)
    return path


def _launcher_path() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Applications" / "Kinetrace.app"
    name = "Kinetrace.lnk" if sys.platform == "win32" else "kinetrace.desktop"
    return platformdirs.user_applications_path() / name


def _icon_path(suffix: str) -> Path:
    return platformdirs.user_data_path("kinetrace", appauthor=False) / f"icon{suffix}"


def _saved_icon(suffix: str, contents: bytes) -> Path:
    path = _icon_path(suffix)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)
    return path


def _make_shortcut(path: Path) -> None:
    from kinetrace.app.launcher.shell_link import save_shell_link

    python = Path(sys.executable).with_name("pythonw.exe")  # It opens no console
    arguments = subprocess.list2cmdline(_ARGUMENTS)
    save_shell_link(path, python, arguments, _saved_icon(".ico", icons.ico()), _PURPOSE)


def _make_bundle(path: Path) -> None:
    contents = path / "Contents"
    (contents / "MacOS").mkdir(parents=True)
    (contents / "Resources").mkdir()
    info = {
        "CFBundleIdentifier": _BUNDLE_ID,
        "CFBundleName": "Kinetrace",
        "CFBundleExecutable": "Kinetrace",
        "CFBundleIconFile": "icon.icns",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": version("kinetrace"),
        # A script names no processor, so macOS might start it as Intel's.
        "LSArchitecturePriority": ["arm64"],
        "LSRequiresNativeExecution": True,
        # Without a reason to show, macOS ends a program that asks for the camera.
        "NSCameraUsageDescription": "Kinetrace watches the camera to recognise your movements.",
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(info))
    (contents / "Resources" / "icon.icns").write_bytes(icons.icns())
    script = contents / "MacOS" / "Kinetrace"
    script.write_text(f"#!/bin/sh\nexec {shlex.join([sys.executable, *_ARGUMENTS])}\n", "utf-8")
    script.chmod(0o755)


def _make_entry(path: Path) -> None:
    quoted = re.sub(r'(["`$\\])', r"\\\1", sys.executable).replace("%", "%%")
    entry = {
        "Type": "Application",
        "Name": "Kinetrace",
        "Comment": _PURPOSE,
        "Exec": f'"{quoted}" {" ".join(_ARGUMENTS)}',
        "Icon": str(_saved_icon(".svg", icons.svg())),
        "Categories": "AudioVideo;Video;",
        "StartupWMClass": "Kinetrace",
    }
    # Every value has its backslashes escaped, on top of the quoting within Exec.
    lines = [f"{key}={value.replace('\\', '\\\\')}" for key, value in entry.items()]
    path.write_text("\n".join(["[Desktop Entry]", *lines, ""]), "utf-8")
