// The substitute for a kernel, exposed as `window.nnbook`:
//   widgetManager       a promise of the manager that has rendered the page's ipywidgets, or of null
//   canRunPython        false for a page opened from a file, which cannot start a worker
//   createPythonObject  creates a Python object in the figures' worker, and returns a proxy for it
//   createPythonWorker  returns a separate worker, as {createPythonObject, terminate}
//   waitForWorkers      returns a promise that resolves once no existing worker is loading Python
// A classic script, since a page opened from a file cannot load modules either.
(() => {
  const script = document.currentScript;
  const urls = JSON.parse(script.dataset.paths);
  for (const name in urls) urls[name] = new URL(urls[name], script.src).href;

  // Scripts download concurrently, and run in the order of the calls.
  function loadScript(src) {
    return new Promise((onload, reject) => {
      const onerror = () => reject(new Error(`${src} could not be loaded.`));
      const properties = { src, onload, onerror, async: false };
      document.head.append(Object.assign(document.createElement("script"), properties));
    });
  }

  function findTags(type) {
    return document.querySelectorAll(`script[type="application/vnd.jupyter.widget-${type}+json"]`);
  }

  async function renderWidgets() {
    // The theme's scripts would register as AMD modules with require.js, so they load first.
    await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
    // Stub the MathJax 2 API that widgets call to typeset labels. The labels are plain text.
    if (window.MathJax) window.MathJax.Hub = { Queue() {} };
    window.__jupyter_widgets_assets_path__ = new URL(".", urls.manager).href;
    await Promise.all([urls.require, urls.manager].map(loadScript));
    requirejs.config({ paths: { anywidget: urls.anywidget.replace(/\.js$/, "") }, waitSeconds: 0 });

    const loader = (name) => new Promise((resolve, reject) => requirejs([name], resolve, reject));
    const { HTMLManager } = await loader("@jupyter-widgets/html-manager");
    // The library's renderWidgets is equivalent, but does not return the manager.
    const manager = new HTMLManager({ loader });
    await manager.set_state(JSON.parse(findTags("state")[0].textContent));
    for (const tag of findTags("view")) {
      const host = Object.assign(document.createElement("div"), { className: "widget-subarea" });
      tag.before(host);
      const model = await manager.get_model(JSON.parse(tag.textContent).model_id);
      await manager.display_view(await manager.create_view(model), host);
    }
    return manager;
  }

  function createError(name, message, cause) {
    return Object.assign(new Error(message, { cause }), { name });
  }

  const loadPromises = [];

  // One Web Worker. After `close`, its pending and later requests reject with the given error.
  class Connection {
    #worker = new Worker(urls.worker, { type: "module" });
    #pendingRequests = new Map();
    #nextId = 0;
    #loadEnded = Promise.withResolvers();
    closeError = null;

    constructor() {
      loadPromises.push(this.#loadEnded.promise);
      this.#worker.onerror = ({ message }) => this.#failLoading(message);
      this.#worker.onmessage = ({ data }) => this.#handleResponse(data);
      this.#worker.postMessage({ urls });
    }

    async sendRequest(request) {
      if (this.closeError) throw this.closeError;
      const id = this.#nextId++;
      this.#worker.postMessage({ id, request: JSON.stringify(request) });
      return new Promise((resolve, reject) => this.#pendingRequests.set(id, { resolve, reject }));
    }

    close(error) {
      this.closeError ??= error;
      this.#worker.terminate();
      this.#loadEnded.resolve();
      for (const { reject } of this.#pendingRequests.values()) reject(this.closeError);
      this.#pendingRequests.clear();
    }

    #failLoading(cause) {
      const message = "Python could not be loaded. Check your connection, or reload the page.";
      this.close(createError("PythonLoadError", message, cause));
    }

    #handleResponse({ id, response, isLoaded, loadError, fatalError }) {
      if (isLoaded) return this.#loadEnded.resolve();
      if (loadError) return this.#failLoading(loadError);
      if (fatalError) {
        return this.close(createError("PythonFatalError", "Python has crashed.", fatalError));
      }
      const pendingRequest = this.#pendingRequests.get(id);
      this.#pendingRequests.delete(id);
      const { result, error, traceback } = JSON.parse(response);
      if (error) pendingRequest?.reject(createError("PythonError", error, traceback));
      else pendingRequest?.resolve(result);
    }
  }

  // Arguments and results are JSON values. A call rejects with an Error whose `name` is:
  //   PythonError       for a Python exception; `cause` is the traceback
  //   PythonLoadError   if Python could not be downloaded or started
  //   PythonFatalError  if the interpreter crashed
  //   AbortError        after `terminate`
  // The last three invalidate the worker's objects. The next `createPythonObject` restarts it.
  function createPythonWorker() {
    let currentConnection;
    return {
      async createPythonObject(module, name, ...args) {
        if (!currentConnection || currentConnection.closeError) currentConnection = new Connection();
        const connection = currentConnection;
        const object = await connection.sendRequest({ module, name, args });
        return { call: (name, ...args) => connection.sendRequest({ object, name, args }) };
      },
      terminate() {
        currentConnection?.close(createError("AbortError", "Python was stopped."));
      },
    };
  }

  window.nnbook = {
    widgetManager: findTags("view").length ? renderWidgets() : Promise.resolve(null),
    canRunPython: location.protocol !== "file:",
    createPythonObject: createPythonWorker().createPythonObject,
    createPythonWorker,
    waitForWorkers: () => Promise.all(loadPromises),
  };
})();
