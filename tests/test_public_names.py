"""Every import path that a release or the API reference documents must resolve."""

import pkgutil
import re
from pathlib import Path
from types import ModuleType

import pytest

TESTS = Path(__file__).parent
RELEASED_PATHS = (TESTS / "reference" / "released_names.txt").read_text(encoding="utf-8").split()
API_PAGE = (TESTS.parent / "chapters" / "api.md").read_text(encoding="utf-8")
DIRECTIVES = re.findall(r"^\.\. auto\w+:: ([\w.]+).*(?:\n +:members:(.*))?", API_PAGE, re.MULTILINE)


@pytest.mark.parametrize("path", RELEASED_PATHS)
def test_released_path_imports(path):
    module_name, _, name = path.rpartition(".")
    assert hasattr(pkgutil.resolve_name(module_name), name)


def test_every_directive_of_the_api_page_is_parsed():
    assert len(DIRECTIVES) == API_PAGE.count(".. auto") > 0


@pytest.mark.parametrize(("path", "members"), DIRECTIVES)
def test_api_reference_path_imports(path, members):
    target = pkgutil.resolve_name(path)
    names = members.replace(",", " ").split()
    if isinstance(target, ModuleType):
        names += getattr(target, "__all__", [])
    assert [name for name in names if not hasattr(target, name)] == []
