"""Invalidate every page when the package changes, because notebook outputs depend on it."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

PACKAGE = Path(__file__).parents[1]
# The wheel's copy of the book, and files that no notebook output depends on.
IGNORED_DIRECTORIES = {"book", "static", "__pycache__"}


def hash_files(paths: Iterable[Path]) -> str:
    """Return the SHA-256 digest of the names and contents of ``paths``."""
    digest = hashlib.sha256()
    for path in sorted(paths):
        name = path.relative_to(PACKAGE).as_posix() if path.is_relative_to(PACKAGE) else path.name
        digest.update(name.encode() + path.read_bytes())
    return digest.hexdigest()


def get_outdated_pages(app: Sphinx, env: BuildEnvironment, *_changes: set[str]) -> list[str]:
    """Return every page if the package's code or data differ from the previous build's."""
    previous_digest = getattr(env, "nnbook_digest", None)
    env.nnbook_digest = digest = hash_files(  # type: ignore[attr-defined]
        path
        for path in PACKAGE.rglob("*")
        if path.is_file() and IGNORED_DIRECTORIES.isdisjoint(path.relative_to(PACKAGE).parts)
    )
    return [] if digest == previous_digest else sorted(env.found_docs)
