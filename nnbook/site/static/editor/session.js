// The reader's Python session, in a worker of its own, so that Stop cannot affect the figures.

export class Session {
  #worker = window.nnbook.createPythonWorker();
  #notebookData;
  #proxyPromise = null;
  isReady = false;
  // The cells whose outputs the current worker has returned.
  reportedCellIds = new Set();

  constructor(notebookData) {
    this.#notebookData = notebookData;
  }

  // Idempotent. After a failure or `terminate`, the next call starts a new worker.
  start() {
    if (this.#proxyPromise) return this.#proxyPromise;
    const promise = this.#worker.createPythonObject(
      "nnbook.browser.session",
      "Session",
      this.#notebookData,
    );
    this.#proxyPromise = promise;
    promise.then(
      () => (this.isReady = promise === this.#proxyPromise),
      () => promise === this.#proxyPromise && this.terminate(),
    );
    return promise;
  }

  async runCell(cellId, sourcesById) {
    const promise = this.start();
    try {
      const result = await (await promise).call("run_cell", cellId, sourcesById);
      for (const { id } of result.cells) this.reportedCellIds.add(id);
      return result;
    } catch (error) {
      // Errors in a cell are outputs, so a rejection means that the session is unusable.
      if (promise === this.#proxyPromise) this.terminate();
      throw error;
    }
  }

  terminate() {
    this.#proxyPromise = null;
    this.isReady = false;
    this.reportedCellIds.clear();
    this.#worker.terminate();
  }
}
