"""Create files and directories without damaging existing ones."""

import errno
import os
import stat
import tempfile
from pathlib import Path


def write_atomically(path: str | Path, content: bytes, *, overwrite: bool) -> Path:
    """Write ``content`` to ``path``, so that a failure leaves an existing file unchanged.

    A symbolic link is followed. A replaced file keeps its mode and, where the process may set
    them, its owner and group. Every `OSError` names ``path``.

    Raises
    ------
    FileExistsError
        If ``overwrite`` is false and the file exists, even if another process has just created it.
    PermissionError
        If the file or its directory is read-only.
    """
    path = Path(path).expanduser()
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: there is no directory {target.parent}.")
    try:
        status = _check_target(target, overwrite)
        # On the target's file system, so that the rename is atomic, and closed to other users.
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".nnbook-") as directory:
            temporary_path = Path(directory, "content")
            with temporary_path.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if status:
                _copy_permissions(status, temporary_path)
            if overwrite:
                temporary_path.replace(target)
            else:
                _create_exclusively(temporary_path, target)
    except FileExistsError:
        raise FileExistsError(
            f"{path} already exists. Choose another name, or pass overwrite=True to replace it."
        ) from None
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
    return path


def _check_target(target: Path, overwrite: bool) -> os.stat_result | None:
    """Return the status of a replaceable ``target``, or None if it does not exist."""
    try:
        status = target.stat()
    except FileNotFoundError:
        return None
    if stat.S_ISDIR(status.st_mode):
        raise OSError(errno.EISDIR, "Is a directory")
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "Not a regular file")
    if not overwrite:
        raise FileExistsError
    # A rename ignores the file's mode, and so does os.access for root.
    if not (status.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "The file is read-only")
    return status


def _copy_permissions(status: os.stat_result, path: Path) -> None:
    if hasattr(os, "chown"):
        for user_id in (status.st_uid, -1):  # only root may change the owner
            try:
                os.chown(path, user_id, status.st_gid)
                break
            except OSError:
                continue
    path.chmod(stat.S_IMODE(status.st_mode))


def _create_exclusively(source: Path, target: Path) -> None:
    """Give ``target`` the content of ``source``, or raise `FileExistsError`."""
    try:
        os.link(source, target)
    except OSError:
        # FAT and some network file systems have no hard links: reserve the name, then rename.
        target.touch(exist_ok=False)
        try:
            source.replace(target)
        except BaseException:
            target.unlink()
            raise


def new_folder(parent: str | Path, prefix: str) -> Path:
    """Create the first of ``parent/prefix-1``, ``parent/prefix-2``, ... that does not exist."""
    parent = Path(parent).expanduser()
    parent.mkdir(parents=True, exist_ok=True)
    number = 1
    while True:
        directory = parent / f"{prefix}-{number}"
        try:
            directory.mkdir()
        except FileExistsError:
            number += 1
        else:
            return directory
