"""The Sphinx extension that bundles the browser runtime and fails the build on any warning."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from nnbook import __version__
from nnbook.site import (
    code_cells,
    editor,
    glossary,
    invalidation,
    offline,
    pages,
    runtime,
    search,
    strict,
)


def setup(app: Sphinx) -> ExtensionMetadata:
    """Register the event handlers. Within an event, equal priorities run in this order."""
    tracker = strict.WarningTracker(app)
    installer = runtime.RuntimeInstaller()
    app.connect("config-inited", runtime.configure_assets)
    app.connect("config-inited", pages.restrict_sources_to_toc, priority=950)  # after TOC parsing
    app.connect("builder-inited", installer.install_assets, priority=400)
    app.connect("builder-inited", tracker.start_tracking)
    app.connect("builder-inited", pages.suppress_progress_output)
    app.connect("builder-inited", pages.enable_prose_checks)
    app.connect("env-get-outdated", tracker.get_pages_to_read)
    app.connect("env-get-outdated", invalidation.get_outdated_pages)
    app.connect("source-read", pages.retag_removed_cells)
    app.connect("doctree-read", pages.check_figures)
    app.connect("doctree-read", pages.detect_output_math, priority=900)  # after the math domain
    app.connect("env-updated", tracker.get_pages_to_write)
    app.connect("env-updated", installer.get_pages_to_write)
    app.connect("env-updated", glossary.get_pages_to_relink)
    app.connect("html-page-context", installer.add_scripts, priority=800)  # reads the final body
    app.connect("html-page-context", offline.add_script, priority=900)  # after every declaration
    app.connect("build-finished", installer.save_digest)
    app.connect("build-finished", offline.write_service_worker, priority=800)  # after every file
    app.connect("build-finished", tracker.save_failed_pages, priority=900)
    app.add_post_transform(glossary.GlossaryLinker)
    for module in (code_cells, editor, search):
        module.connect_handlers(app)
    return {"version": __version__, "parallel_read_safe": False, "parallel_write_safe": True}
