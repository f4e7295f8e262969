import pytest

from nnbook.playground import Playground
from nnbook.scenes.playground import Settings, State, write_link


def test_handle_message_replies_with_view_or_error():
    playground, replies = Playground(), []
    playground.send = replies.append
    playground._handle_message(playground, {"id": 1, "call": ["step"]}, [])
    assert (replies[0]["id"], replies[0]["view"]["epoch"], playground.run.epoch) == (1, 1, 1)
    with pytest.raises(AttributeError):
        playground._handle_message(playground, {"id": 2, "call": ["unknown_action"]}, [])
    assert replies[1]["id"] == 2 and "unknown_action" in replies[1]["error"]


def test_handle_message_ignores_heartbeat():
    playground, replies = Playground(), []
    playground.send = replies.append
    playground._handle_message(playground, {}, [])
    assert replies == []


def test_playground_opens_link_and_renders_fallback():
    playground = Playground(write_link(State(Settings(dataset="hills"), epoch=3)))
    assert playground.first_view["setup"]["settings"]["dataset"] == "hills"
    data, _ = playground._repr_mimebundle_()
    assert "The hills data set, after 3 epochs." in data["text/html"]


def test_playground_rejects_corrupt_link():
    with pytest.raises(ValueError, match="damaged"):
        Playground("#playground=1&dataset=moo")
