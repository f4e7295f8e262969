import warnings

from nnbook.notices import notify, show_notices


def test_show_notices_prints_only_notices(capsys):
    with warnings.catch_warnings():
        other_warnings = []
        warnings.showwarning = lambda message, *_: other_warnings.append(str(message))
        show_notices()
        for _ in range(2):
            notify("Corrected.")
        warnings.warn("Other.", stacklevel=1)
    assert capsys.readouterr().out == "Note: Corrected.\n" * 2
    assert other_warnings == ["Other."]
