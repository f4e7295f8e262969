from IPython.core.formatters import DisplayFormatter

from nnbook.exercises import Verdict, check, grade


def test_check_displays_verdict(capsys):
    check("neurons.count", ...)
    assert capsys.readouterr().out.startswith("Not attempted yet.")


def test_verdict_html_escapes_tags():
    assert "<b>" not in Verdict("wrong", "<b>x</b>", "<b>y</b>")._repr_html_()


def test_verdict_displays_as_html():
    bundle, _ = DisplayFormatter().format(grade("neurons.count", ...))
    assert bundle["text/html"].startswith('<div class="nnbook-verdict"')
    assert "<code>...</code>" in bundle["text/html"]
