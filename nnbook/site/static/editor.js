// Loads the modules in editor/. A classic script, because a file:// page cannot load modules.
if (window.nnbook.canRunPython) import("./editor/main.js");
