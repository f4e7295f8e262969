"""Link the first use of each glossary term, on each page, to its definition."""

import re
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import make_refnode

# Inline nodes whose text counts as part of the enclosing paragraph.
INLINE_NODES = (nodes.strong, nodes.emphasis)


def get_glossary_terms(env: BuildEnvironment) -> dict[str, tuple[str, str]]:
    """Return the page and anchor of each term's definition."""
    objects = env.get_domain("std").get_objects()
    return {name: (page, anchor) for name, _, role, page, anchor, _ in objects if role == "term"}


def build_term_pattern(term: str) -> str:
    """Return a regex for ``term`` or its plural, case-sensitive for an acronym such as MARS."""
    words = r"\s+".join(map(re.escape, term.split()))
    singular = f"(?i:{words})" if term[1:] == term[1:].lower() else words
    return f"{singular}(?:s|es)?"


def is_prose(text: nodes.Text) -> bool:
    """Return False for headings, captions, code, mathematics, links and API entries."""
    parent = text.parent
    while isinstance(parent, INLINE_NODES):
        parent = parent.parent
    if not isinstance(parent, nodes.paragraph):
        return False
    while parent := parent.parent:
        if isinstance(parent, addnodes.desc | nodes.thead):
            return False
    return True


class GlossaryLinker(SphinxPostTransform):
    """Links the first occurrence of each term on a page."""

    default_priority = 50  # after references are resolved, so that link text is skipped
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        targets = get_glossary_terms(self.env)
        page = self.env.docname
        if not targets or page in {glossary for glossary, _ in targets.values()}:
            return
        # Longest first, so that "gradient descent" takes precedence over "gradient".
        terms = sorted(targets, key=len, reverse=True)
        alternatives = "|".join(f"({build_term_pattern(term)})" for term in terms)
        pattern = re.compile(rf"(?<![\w-])(?:{alternatives})(?![\w-])")

        for text in list(filter(is_prose, self.document.findall(nodes.Text))):
            new_nodes: list[nodes.Node] = []
            offset = 0
            for match in pattern.finditer(text):
                assert match.lastindex is not None
                if target := targets.pop(terms[match.lastindex - 1], None):
                    label = nodes.inline("", match[0], classes=["xref", "std", "std-term"])
                    link = make_refnode(self.app.builder, page, *target, label)
                    new_nodes += [nodes.Text(text[offset : match.start()]), link]
                    offset = match.end()
            if new_nodes:
                text.parent.replace(text, [*new_nodes, nodes.Text(text[offset:])])


def get_pages_to_relink(app: Sphinx, env: BuildEnvironment) -> set[str]:
    """Return every page, to be rewritten but not executed, if the terms have changed."""
    previous_terms, terms = getattr(env, "nnbook_terms", None), get_glossary_terms(env)
    env.nnbook_terms = terms  # type: ignore[attr-defined]
    return set() if previous_terms == terms else env.found_docs
