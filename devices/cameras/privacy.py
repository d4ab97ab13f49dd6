"""The switches by which Windows and macOS keep a program from the cameras."""

import sys
import time
from collections.abc import Generator
from contextlib import suppress

from kinetrace.core.errors import KinetraceError

ANSWER_WITHIN_S = 120.0
_ASK_EVERY_S = 0.2
_CONSENT_KEY = r"Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore"


def privacy_advice() -> str:
    """What to switch on, if the system keeps the cameras from us; else nothing."""
    if sys.platform == "win32" and _is_denied_on_windows():
        return (
            "Windows' privacy settings block every camera, depth cameras too. In Settings > "
            'Privacy & security > Camera, switch on "Camera access", "Let apps access your '
            'camera" and "Let desktop apps access your camera".'
        )
    if sys.platform == "darwin" and _macos_status() in ("Denied", "Restricted"):
        return (
            "macOS blocks the cameras. In System Settings > Privacy & Security > Camera, allow "
            "the program that starts Kinetrace, such as Terminal, and start it again."
        )
    return ""


def await_permission() -> Generator[None]:
    """Have macOS ask the user if it never has, and yield again and again until they answer.

    OpenCV asks too, but fails at once instead of waiting.
    """
    if sys.platform != "darwin" or _macos_status() != "NotDetermined":
        return
    import AVFoundation as av

    av.AVCaptureDevice.requestAccessForMediaType_completionHandler_(
        av.AVMediaTypeVideo, lambda is_granted: None
    )
    deadline = time.monotonic() + ANSWER_WITHIN_S
    while _macos_status() == "NotDetermined":
        if time.monotonic() > deadline:
            raise KinetraceError("macOS asks whether it may be used. Answer, then open it again.")
        yield
        # The dialog needs the main run loop, which returns at once when it has nothing to do.
        av.NSRunLoop.currentRunLoop().runUntilDate_(av.NSDate.dateWithTimeIntervalSinceNow_(0))
        time.sleep(_ASK_EVERY_S)


def _macos_status() -> str:
    import AVFoundation as av  # cv2-enumerate-cameras brings it

    status = av.AVCaptureDevice.authorizationStatusForMediaType_(av.AVMediaTypeVideo)
    return ("NotDetermined", "Restricted", "Denied", "Authorized")[status]


def _is_denied_on_windows() -> bool:
    if sys.platform == "win32":
        import winreg

        # The switches for the computer, for this user, and for their desktop programs.
        for root, name in (
            (winreg.HKEY_LOCAL_MACHINE, "webcam"),
            (winreg.HKEY_CURRENT_USER, "webcam"),
            (winreg.HKEY_CURRENT_USER, r"webcam\NonPackaged"),
        ):
            with suppress(OSError), winreg.OpenKey(root, rf"{_CONSENT_KEY}\{name}") as key:
                if winreg.QueryValueEx(key, "Value")[0] == "Deny":
                    return True
    return False
