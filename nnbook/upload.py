"""A widget that uploads a file to the kernel's working directory."""

from pathlib import Path, PureWindowsPath
from typing import Any

import anywidget
import traitlets

from nnbook.files import new_folder, write_atomically

# Jupyter drops the connection on a message above 10 MiB, so ipywidgets' FileUpload fails silently.
MAX_BYTES = 10_000_000

_WIDGET_SCRIPT = """
function render({ model, el }) {
  el.innerHTML = `<label>Your table: <input type="file" accept=".csv,.tsv,.txt,.xlsx"></label>
    <p role="status"></p>`;
  el.style.color = "var(--jp-ui-font-color1)";
  const [input, status] = el.querySelectorAll("input, p");
  model.on("msg:custom", (text) => { status.textContent = text; });
  input.addEventListener("change", async () => {
    const [file] = input.files;
    if (!file) return;
    if (file.size > model.get("limit")) {
      status.textContent = `${file.name} is over the button's limit of ${model.get("limit") / 1e6}
        MB. Drag it into JupyterLab's file list instead, or type its path.`;
    } else {
      status.textContent = "Copying. If this stays, run the cell again.";
      model.send(file.name, undefined, [await file.arrayBuffer()]);
    }
    input.value = "";
  });
}
export default { render };
"""


class UploadButton(anywidget.AnyWidget):
    """Choose a file of up to 10 MB. It is copied to a new directory in ``uploads``.

    The button then shows the path to pass to `nnbook.tables.read_table`. It needs a running kernel.
    """

    _esm = _WIDGET_SCRIPT
    limit = traitlets.Int(MAX_BYTES).tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self.on_msg(self._save_upload)

    def _save_upload(self, _widget: Any, name: str, buffers: list[memoryview]) -> None:
        try:
            path = Path(new_folder("uploads", "file"), PureWindowsPath(name).name)
            write_atomically(path, b"".join(buffers), overwrite=False)
        except OSError as error:
            self.send(f"The file could not be copied: {error}")
        else:
            self.send(f'Copied. Its path is "{path.as_posix()}"')
