"""Storing files safely: atomic writes, and the signs of a changed or damaged one."""

import hashlib
import os
import shutil
import tokenize
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from compression import zstd
from contextlib import contextmanager, suppress
from pathlib import Path

# What reading a damaged .npz file raises, besides OSError. Its array headers are Python literals.
NPZ_DAMAGE = (
    EOFError,
    LookupError,
    MemoryError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
    tokenize.TokenError,
    zipfile.BadZipFile,
    zlib.error,
    zstd.ZstdError,
)
_WHOLE_DIGEST_BYTES = 2 * 1024**2  # Takes are many, and each is checked at every training
_DIGEST_BLOCKS, _DIGEST_BLOCK_BYTES = 64, 16 * 1024


@contextmanager
def replacing(path: Path, like: Path | None = None) -> Iterator[Path]:
    """Yield a hidden path beside `path` to write to, which then takes its place in one step.

    It gets the permissions of the file that it replaces, or of `like`. A link stays a link.
    """
    suffix, path = path.suffix, path.resolve() if path.is_symlink() else path
    draft, like = path.with_name(f".{uuid.uuid4().hex[:12]}.part{suffix}"), like or path
    try:
        if like.exists():
            draft.touch(0o600)  # A private file's next contents are never open to others
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        _copy_permissions(like, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """The same for a new folder of files."""
    draft = path.with_name(f".{uuid.uuid4().hex[:12]}.part")
    draft.mkdir()
    try:
        yield draft
        draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def previous_path(path: Path) -> Path:
    return path.with_stem(f"{path.stem}.previous")


@contextmanager
def replacing_and_keeping(path: Path) -> Iterator[Path]:
    """As `replacing`. Only once the new file is written does the old become `previous_path`."""
    with replacing(path) as draft:
        yield draft
        if path.exists() and path.stat().st_size:
            with replacing(previous_path(path), like=path) as kept:
                shutil.copyfile(path, kept)


def _copy_permissions(original: Path, copy: Path) -> None:
    """As far as the disk has them, and the user may give a file away."""
    with suppress(OSError):
        status = original.stat()
        if hasattr(os, "chown"):
            for owner in ((-1, status.st_gid), (status.st_uid, -1)):
                with suppress(OSError):
                    os.chown(copy, *owner)
        shutil.copymode(original, copy)


def content_digest(path: Path, whole: bool = False) -> str:
    """Tells what a file or a folder of files holds, whatever its size and time say.

    Of a large file, evenly spread blocks are read, and the times of its last change count too,
    unless the `whole` is asked for.
    """
    digest, is_folder = hashlib.sha256(), path.is_dir()
    files = sorted(filter(Path.is_file, path.rglob("*"))) if is_folder else [path]
    for file in files:
        status = file.stat()
        digest.update(ascii((is_folder and file.name, status.st_size)).encode())
        if not status.st_size:  # A pipe would block
            continue
        if whole or status.st_size <= _WHOLE_DIGEST_BYTES:
            with file.open("rb") as stream:
                hashlib.file_digest(stream, lambda: digest)
            continue
        digest.update(ascii((status.st_mtime_ns, status.st_ctime_ns)).encode())
        with file.open("rb") as stream:
            for block in range(_DIGEST_BLOCKS):
                stream.seek((status.st_size - _DIGEST_BLOCK_BYTES) * block // (_DIGEST_BLOCKS - 1))
                digest.update(stream.read(_DIGEST_BLOCK_BYTES))
    return digest.hexdigest()
