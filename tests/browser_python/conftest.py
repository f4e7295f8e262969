"""Small notebooks for the session's tests, which run under CPython."""

import nbformat
import pytest

from nnbook.browser.session import Session
from nnbook.site.code_cells import describe_notebook


class NotebookRunner:
    """A session on a notebook whose cell IDs are their indices. "#hidden" hides a cell."""

    def __init__(self, path, sources):
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        for index, cell in enumerate(cells):
            cell.id = str(index)
            cell.metadata.tags = ["remove-cell"] if cell.source.startswith("#hidden") else []
        nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
        notebook = describe_notebook(path, output_indices=range(len(cells)))
        self.cells = {int(cell["id"]): cell for cell in notebook["cells"]}
        self.session, self.edits = Session(notebook), {}

    def run(self, index, source=None):
        """Run a cell, first editing it if `source` is given, and return its outputs."""
        if source is not None:
            self.edits[str(index)] = source
        self.result = self.session.run_cell(str(index), self.edits)
        return self.result["cells"][-1]["outputs"]

    def get_text(self, index, source=None):
        outputs = self.run(index, source)
        assert {output["type"] for output in outputs} <= {"text"}, outputs
        return "".join(output["text"] for output in outputs).strip()


@pytest.fixture
def open_notebook(tmp_path):
    return lambda *sources: NotebookRunner(tmp_path / "chapter.ipynb", sources)
