// Runs the package's NumPy-only layers in Pyodide, off the main thread.
// The first message from runtime.js holds the URLs to load. Each later one is a request.

const DISPATCHER_SOURCE = `
import importlib, json, traceback

objects = []

def handle_request(text):
    request = json.loads(text)
    try:
        if "module" in request:
            factory = getattr(importlib.import_module(request["module"]), request["name"])
            objects.append(factory(*request["args"]))
            result = len(objects) - 1
        else:
            result = getattr(objects[request["object"]], request["name"])(*request["args"])
        return json.dumps({"result": result}, allow_nan=False)
    except Exception as error:
        reason = f"{type(error).__name__}: {error}"
        return json.dumps({"error": reason, "traceback": traceback.format_exc()})

handle_request
`;

// A bundle is a gzipped file: see nnbook/site/bundles.py.
async function fetchBundle(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} returned HTTP ${response.status}`);
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).blob();
}

// loadPyodide has no option for the WebAssembly file's URL, so its request is intercepted.
function provideWasm(url, blob) {
  const nativeFetch = self.fetch.bind(self);
  self.fetch = async (resource, ...args) => {
    if (String(resource) !== url) return nativeFetch(resource, ...args);
    self.fetch = nativeFetch;
    return new Response(blob, { headers: { "Content-Type": "application/wasm" } });
  };
}

// If the WebAssembly module fails to instantiate, loadPyodide only logs a warning, and hangs.
function detectWasmFailure() {
  const { promise, reject } = Promise.withResolvers();
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...args) => {
    const instancePromise = instantiateStreaming(...args);
    instancePromise.catch(reject);
    return instancePromise;
  };
  return promise;
}

async function loadInterpreter(urls) {
  const [{ loadPyodide }, { default: createPyodideModule }, wasm, stdlib] = await Promise.all([
    import(urls.pyodide),
    import(new URL("pyodide.asm.mjs", urls.pyodide)),
    fetchBundle(urls.wasm),
    fetchBundle(urls.stdlib),
  ]);
  const stdLibURL = URL.createObjectURL(stdlib);
  const indexURL = new URL(".", urls.pyodide).href;
  provideWasm(`${indexURL}pyodide.asm.wasm`, wasm);
  const wasmFailure = detectWasmFailure();
  const options = { createPyodideModule, indexURL, stdLibURL };
  const pyodide = await Promise.race([loadPyodide(options), wasmFailure]);
  URL.revokeObjectURL(stdLibURL);
  return pyodide;
}

async function startPython(urls) {
  const [pyodide, ...bundles] = await Promise.all([
    loadInterpreter(urls),
    fetchBundle(urls.numpy),
    fetchBundle(urls.package),
  ]);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const bundle of bundles) {
    pyodide.unpackArchive(await bundle.arrayBuffer(), "zip", { extractDir });
  }
  return pyodide.runPython(DISPATCHER_SOURCE);
}

let dispatcherPromise;

self.onmessage = async ({ data: { urls, id, request } }) => {
  if (urls) {
    dispatcherPromise = startPython(urls);
    dispatcherPromise.then(
      () => self.postMessage({ isLoaded: true }),
      (error) => self.postMessage({ loadError: String(error) }),
    );
    return;
  }
  const handleRequest = await dispatcherPromise.catch(() => null);
  try {
    if (handleRequest) self.postMessage({ id, response: handleRequest(request) });
  } catch (error) {
    self.postMessage({ fatalError: String(error) });
  }
};
