"""A Windows shortcut, written by the shell itself. Qt's can hold no arguments or icon."""

import ctypes
import sys
from pathlib import Path
from uuid import UUID

_SHELL_LINK = UUID("00021401-0000-0000-c000-000000000046").bytes_le
_I_SHELL_LINK_W = UUID("000214f9-0000-0000-c000-000000000046").bytes_le
_I_PERSIST_FILE = UUID("0000010b-0000-0000-c000-000000000046").bytes_le
_IN_PROCESS = 1
# The places of the methods in their interfaces' tables.
_QUERY_INTERFACE, _RELEASE, _SAVE = 0, 2, 6
_SET_DESCRIPTION, _SET_FOLDER, _SET_ARGUMENTS, _SET_ICON, _SET_PATH = 7, 9, 11, 17, 20


def save_shell_link(path: Path, program: Path, arguments: str, icon: Path, purpose: str) -> None:
    """Raises OSError if the shell refuses."""
    if sys.platform != "win32":
        raise OSError("only Windows has shell links")

    def call(interface: ctypes.c_void_p, place: int, *values: object) -> None:
        table = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
        kinds = [ctypes.c_wchar_p if isinstance(v, str) else ctypes.c_void_p for v in values]
        method = ctypes.WINFUNCTYPE(ctypes.HRESULT, ctypes.c_void_p, *kinds)(table[place])
        method(interface, *values)

    link, file = ctypes.c_void_p(), ctypes.c_void_p()
    ctypes.windll.ole32.CoInitialize(None)  # It fails only if the thread is set up already
    ctypes.oledll.ole32.CoCreateInstance(
        _SHELL_LINK, None, _IN_PROCESS, _I_SHELL_LINK_W, ctypes.byref(link)
    )
    try:
        call(link, _SET_PATH, str(program))
        call(link, _SET_ARGUMENTS, arguments)
        call(link, _SET_FOLDER, str(Path.home()))
        call(link, _SET_DESCRIPTION, purpose)
        call(link, _SET_ICON, str(icon), 0)
        call(link, _QUERY_INTERFACE, _I_PERSIST_FILE, ctypes.byref(file))
        call(file, _SAVE, str(path), True)
    finally:
        for interface in filter(None, (file, link)):
            call(interface, _RELEASE)
