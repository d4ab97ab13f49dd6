"""Stands in for macOS's camera permission. Asking returns at once; the test gives the answer."""

from unittest.mock import Mock

import bench

AVMediaTypeVideo = "vide"
STATUSES = {"NotDetermined": 0, "Restricted": 1, "Denied": 2, "Authorized": 3}
NSRunLoop = NSDate = Mock()


class AVCaptureDevice:
    @staticmethod
    def authorizationStatusForMediaType_(media):
        return STATUSES[bench.state().get("permission", "Authorized")]

    @staticmethod
    def requestAccessForMediaType_completionHandler_(media, handler):
        bench.note("ask")
