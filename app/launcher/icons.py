"""The icon in each system's format. Those of Windows and macOS are lists of PNG pictures."""

import struct
from importlib.resources import files


def svg() -> bytes:
    return files("kinetrace.assets").joinpath("icon.svg").read_bytes()


def ico() -> bytes:
    pictures = {side: _png(side) for side in (16, 32, 48, 256)}
    index = struct.pack("<3H", 0, 1, len(pictures))
    offset = len(index) + 16 * len(pictures)
    for side, png in pictures.items():
        index += struct.pack("<4B2H2I", side % 256, side % 256, 0, 0, 1, 32, len(png), offset)
        offset += len(png)
    return b"".join([index, *pictures.values()])


def icns() -> bytes:
    def chunk(kind: bytes, contents: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(contents)) + contents

    sides = {b"ic07": 128, b"ic08": 256, b"ic09": 512}
    return chunk(b"icns", b"".join(chunk(kind, _png(side)) for kind, side in sides.items()))


def _png(side: int) -> bytes:
    from PySide6.QtCore import QBuffer
    from PySide6.QtGui import QImage, QImageWriter, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(side, side, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(svg()).render(painter)
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())
