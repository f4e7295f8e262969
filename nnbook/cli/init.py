"""``nnbook init``: copy the book's source files into a directory."""

import os
from pathlib import Path

from nnbook.files import write_atomically

CONFIG_FILES = ("_config.yml", "_toc.yml")


def init_book(directory: Path) -> None:
    """Write the book's source files into ``directory``, without overwriting existing files."""
    package = Path(__file__).parents[1]
    # A wheel includes the book in the package; in a checkout it is in the parent directory.
    root = package / "book" if (package / "book").is_dir() else package.parent
    pages = sorted([*root.glob("chapters/*.ipynb"), *root.glob("chapters/*.md")])
    file_count = 0
    for source in [*(root / name for name in CONFIG_FILES), *pages]:
        relative_path = source.relative_to(root)
        target, content = directory / relative_path, source.read_bytes()
        if not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(target, content, overwrite=False)
            file_count += 1
        elif not target.is_file() or target.read_bytes() != content:
            print(f"Kept your {relative_path}, which differs from the book's.")
    print(f"Wrote {file_count} {'file' if file_count == 1 else 'files'} to {directory}.")
    print(f'Read the book:       nnbook serve "{directory}"')
    print(f'Run its notebooks:   jupyter lab "{directory / "chapters"}"')
