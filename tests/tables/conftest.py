import warnings

import pytest

from nnbook.notices import Notice
from nnbook.tables import read_table


@pytest.fixture
def table_reader(tmp_path):
    """A function that reads text, bytes or a path, and returns the columns and the warnings."""

    def read_content(content, **options):
        path = content
        if isinstance(content, str | bytes):
            path = tmp_path / "table.csv"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        with warnings.catch_warnings(record=True) as records:
            warnings.simplefilter("always", Notice)  # a deprecation remains an error
            table = read_table(path, **options)
        columns = table.astype(object).where(table.notna(), None).to_dict("list")
        return columns, "\n".join(str(warning.message) for warning in records)

    return read_content
