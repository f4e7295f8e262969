import logging
from types import SimpleNamespace

import pytest

from nnbook.site.strict import WarningTracker


@pytest.mark.parametrize(("suppress_warnings", "expected"), [([], {"a"}), (["ref.term"], set())])
def test_tracker_persists_only_unsuppressed_warnings(tmp_path, suppress_warnings, expected):
    env = SimpleNamespace(docname="a", found_docs={"a", "b"})
    config = SimpleNamespace(suppress_warnings=suppress_warnings)
    app = SimpleNamespace(doctreedir=tmp_path, env=env, config=config)
    tracker = WarningTracker(app)
    tracker.emit(logging.makeLogRecord({"type": "ref", "subtype": "term"}))
    tracker.save_failed_pages(app, None)

    next_tracker = WarningTracker(app)
    assert next_tracker.get_pages_to_read(app, env) == expected
    assert next_tracker.get_pages_to_write(app, env) == (env.found_docs if expected else set())
