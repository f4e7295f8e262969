from nnbook import plots
from nnbook.plots.common import source


def test_show_source_displays_dedented_source(monkeypatch):
    def is_small(value):
        return value < 1

    displayed = {}
    monkeypatch.setattr(source, "display", lambda bundle, raw: displayed.update(bundle))
    plots.show_source(is_small)
    assert displayed["text/plain"] == "def is_small(value):\n    return value < 1\n"
    assert "&lt;" in displayed["text/html"]
