// Activates each live figure (see nnbook/live/page.py): its scene runs in the worker.
// A figure's data-state goes from "static" to "loading", then is "ready", "running" or "error".
(() => {
  const FRAME_INTERVAL_SECONDS = 0.02;
  const STATUS_MESSAGES = {
    loading: "Loading Python in your browser…",
    ready: "Live: move a control.",
    running: "Live: move a control.",
  };
  const WORKER_ERROR_NAMES = ["PythonLoadError", "PythonFatalError"];
  const retryCallbacks = new Set(); // one for each figure whose worker has failed

  // The displayed frame's warning replaces the message of a live figure.
  function getStatusMessage(figure, state) {
    return (state !== "loading" && figure.dataset.warning) || STATUS_MESSAGES[state];
  }

  function setState(figure, state, message = getStatusMessage(figure, state)) {
    figure.dataset.state = state;
    const status = figure.querySelector(".nnbook-status");
    if (status.textContent !== message) status.textContent = message;
  }

  function displayError(figure, error) {
    setState(figure, "error", `This figure could not be redrawn. ${error.message}`);
    console.error(error, error.cause ?? "");
  }

  function displayRetryButton(figure, error, onRetry) {
    setState(figure, "error", `${error.message} `);
    console.error(error, error.cause ?? "");
    const status = figure.querySelector(".nnbook-status");
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      className: "btn btn-sm btn-primary nnbook-retry",
      textContent: "Retry",
    });
    button.addEventListener("click", () => {
      status.tabIndex = -1;
      status.focus({ preventScroll: true }); // the button is about to be removed
      onRetry();
    });
    status.append(button);
  }

  // The figures share a worker, so one button retries all of them.
  function retryFigures() {
    const callbacks = [...retryCallbacks];
    retryCallbacks.clear();
    for (const callback of callbacks) callback();
  }

  function createPlayer(figure) {
    const moduleName = "nnbook.scenes.rendering.playback";
    const promise = window.nnbook.createPythonObject(moduleName, "unpack_player", figure.dataset.spec);
    promise.catch(() => {}); // reported where it is awaited
    return promise;
  }

  function displayFrame(figure, { html, numbers, warning }) {
    if (!html) return;
    figure.querySelector(".nnbook-output").innerHTML = html;
    figure.dataset.numbers = JSON.stringify(numbers);
    figure.dataset.warning = warning;
    setState(figure, figure.dataset.state);
  }

  async function activateFigure(figure) {
    setState(figure, "loading");
    const playerPromise = createPlayer(figure);
    const manager = await window.nnbook.widgetManager;
    const controls = [];
    for (const [name, { id, trait }] of Object.entries(JSON.parse(figure.dataset.controls))) {
      controls.push({ name, trait, model: await manager.get_model(id) });
    }
    const readControls = () =>
      Object.fromEntries(controls.map(({ name, trait, model }) => [name, model.get(trait)]));

    // One call is in flight at a time, and it reads the current control values.
    // Rapid changes are therefore coalesced, and the latest values are rendered.
    let hasChanged = false;
    let isRunning = true;
    let player;

    // Returns whether the figure can still run. Otherwise, control changes wait for the retry.
    function handleError(error) {
      if (!WORKER_ERROR_NAMES.includes(error.name)) {
        displayError(figure, error);
        return player !== undefined;
      }
      retryCallbacks.add(() => startPlayer(createPlayer(figure)));
      displayRetryButton(figure, error, retryFigures);
      return false;
    }

    async function startPlayer(promise) {
      setState(figure, "loading");
      hasChanged ||= player !== undefined; // after a crash, the displayed frame is out of date
      try {
        player = await promise;
        // Warm up: the first run of a scene is the slowest.
        if (!hasChanged) await player.call("start", readControls());
      } catch (error) {
        isRunning = !handleError(error);
        return;
      }
      streamFrames();
    }

    async function streamFrames() {
      isRunning = true;
      setState(figure, "running");
      try {
        let frame = { is_final: true };
        while (hasChanged || !frame.is_final) {
          const args = hasChanged ? ["start", readControls()] : ["advance", FRAME_INTERVAL_SECONDS];
          hasChanged = false;
          frame = await player.call(...args);
          displayFrame(figure, frame);
        }
        setState(figure, "ready");
      } catch (error) {
        if (!handleError(error)) return;
      }
      isRunning = false;
      if (hasChanged) streamFrames(); // a control changed during a call that failed
    }

    for (const { trait, model } of controls) {
      model.on(`change:${trait}`, () => {
        hasChanged = true;
        // The static list of values, which replaces the controls in print, is now stale.
        figure.classList.add("nnbook-modified");
        if (!isRunning) streamFrames();
      });
    }
    startPlayer(playerPromise);
  }

  if (window.nnbook.canRunPython) {
    for (const figure of document.querySelectorAll(".nnbook-live")) {
      // This rejects if the widget manager fails, which can be loaded only once in a page.
      activateFigure(figure).catch((cause) => {
        const error = new Error("The controls could not be loaded. Check your connection.", { cause });
        displayRetryButton(figure, error, () => location.reload());
      });
    }
  }
})();
