from pathlib import Path

from nnbook.upload import UploadButton


def test_upload_creates_unique_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    button, replies = UploadButton(), []
    button.send = replies.append
    for name, content in [("preços.csv", b"first"), ("data/preços.csv", b"second")]:
        button._handle_custom_msg(name, [memoryview(content)])
    paths = [reply.split('"')[1] for reply in replies]
    assert paths == ["uploads/file-1/preços.csv", "uploads/file-2/preços.csv"]
    assert [Path(path).read_bytes() for path in paths] == [b"first", b"second"]
