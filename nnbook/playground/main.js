// Sends user actions to a Python `Session`, and renders the views that it returns.
// The session is in the kernel under Jupyter, and in the page's worker in the built book.
// The root's data-state goes from "loading" to "paused" or "playing", or to "error".

const IS_IN_BOOK = Boolean(window.nnbook?.createPythonObject);
const LINK_INTERVAL_MS = 3000; // between updates of the URL during playback
const LOADING_NOTICE = IS_IN_BOOK
  ? "Loading Python in your browser…"
  : "Waiting for the kernel… If it has restarted, run the cell again.";

class Playground {
  // `connect()` resolves to a function that calls the session. `urlStore` is null in Jupyter.
  constructor(root, connect, urlStore) {
    Object.assign(this, { root, connect, urlStore, queue: [], isBusy: false, isClosed: false });
    this.callSession = null;
    this.notice = root.querySelector(".nnp-notice");
    this.retryButton = root.querySelector(".nnp-retry");
    const config = JSON.parse(root.dataset.config);
    const dispatchAction = this.dispatchAction.bind(this);
    this.map = new PredictionMap(root, config, dispatchAction);
    const previewUnit = (unit) => this.map.previewUnit(unit);
    this.diagram = new NetworkDiagram(root, config, dispatchAction, previewUnit);
    this.bindControls();
    for (const dialog of this.root.querySelectorAll("dialog")) this.bindDialog(dialog);
  }

  bindControls() {
    for (const button of this.root.querySelectorAll("[data-call]")) {
      const call = JSON.parse(button.dataset.call);
      button.onclick = () => button.ariaDisabled === "true" || this.dispatchAction(...call);
    }
    for (const control of this.root.querySelectorAll("[data-setting]")) {
      const { setting } = control.dataset;
      control.oninput = () => this.dispatchAction("set", setting, JSON.parse(control.value));
    }
    [this.playButton, this.stepButton] = this.root.querySelectorAll(".nnp-play, .nnp-step");
    this.playButton.onclick = () => this.dispatchAction(this.view.is_playing ? "pause" : "play");
    const cards = this.root.querySelectorAll(".nnp-card");
    this.root.querySelector(".nnp-experiment").onchange = ({ target: { value } }) => {
      for (const card of cards) card.hidden = card.dataset.experiment !== value;
      if (value) this.dispatchAction("load_experiment", value);
    };
    this.root.querySelector(".nnp-fullscreen").hidden = !document.fullscreenEnabled;
    this.root.querySelector(".nnp-fullscreen").onclick = () =>
      document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen();
    // Suppress the page's keyboard shortcuts, such as arrow-key navigation between chapters.
    this.root.onkeydown = (event) => event.stopPropagation();
  }

  bindDialog(dialog) {
    const textarea = dialog.querySelector("textarea");
    const status = dialog.querySelector("[role=status]");
    const { content } = dialog.dataset;
    this.root.querySelector(`[data-dialog="${content}"]`).onclick = async () => {
      await this.dispatchAction("pause");
      const baseUrl = IS_IN_BOOK && content === "link" ? location.href.split("#")[0] : "";
      textarea.value = baseUrl + this.setup[content];
      status.textContent = "";
      dialog.showModal();
      textarea.scrollTop = 0;
    };
    dialog.querySelector(".nnp-copy").onclick = async () => {
      textarea.select();
      try {
        await navigator.clipboard.writeText(textarea.value);
        status.textContent = "Copied.";
      } catch {
        status.textContent = "This browser would not copy. The text is selected for you to copy.";
      }
    };
    dialog.querySelector(".nnp-close").onclick = () => dialog.close();
    dialog.querySelector(".nnp-open")?.addEventListener("click", () => {
      dialog.close();
      this.dispatchAction("open_link", textarea.value);
    });
  }

  // Resolves once the action's view is rendered, or an error is displayed.
  dispatchAction(...call) {
    const [action, setting] = this.queue.at(-1)?.call ?? [];
    // Coalesce consecutive updates of one setting, such as those of a dragged slider.
    if (call[0] === "set" && action === "set" && setting === call[1]) this.queue.pop();
    const promise = new Promise((resolve) => this.queue.push({ call, resolve }));
    if (!this.isBusy) this.processQueue();
    return promise;
  }

  // One call is in flight at a time. Queued actions take priority over the next epoch.
  async processQueue() {
    this.isBusy = true;
    let action;
    try {
      if (!this.callSession) await this.startSession();
      while (!this.isClosed && (this.queue.length || this.view.is_playing)) {
        action = this.queue.shift();
        const nextFrame = action ? null : new Promise(requestAnimationFrame);
        const epochCount = Number(this.root.querySelector(".nnp-speed").value);
        const view = await this.callSession(...(action?.call ?? ["advance", epochCount]));
        await nextFrame;
        this.renderView(view);
        this.root.dataset.state = view.is_playing ? "playing" : "paused";
        if (view.resume_link) this.urlStore?.saveLink(view.resume_link);
        const isLinkStale = performance.now() - this.resumeLinkTime > LINK_INTERVAL_MS;
        if (this.urlStore && isLinkStale && !this.queue.length) this.dispatchAction("get_link");
        action?.resolve();
      }
    } catch (error) {
      // The queued actions stay, and run after a retry.
      for (const { resolve } of [action ?? [], this.queue].flat()) resolve();
      this.displayError(error);
    }
    this.isBusy = false;
  }

  async startSession() {
    this.root.dataset.state = "loading";
    if (this.retryButton.matches(":focus")) this.playButton.focus({ preventScroll: true });
    this.retryButton.hidden = true;
    this.displayNotice(LOADING_NOTICE);
    this.callSession = await this.connect(this.resumeLink);
  }

  displayNotice(text) {
    setText(this.notice.querySelector("[role=alert]"), text);
    this.notice.classList.toggle("nnp-notice-visible", text !== "");
  }

  displayError(error) {
    const isDisconnected = DISCONNECTION_ERRORS.includes(error.name);
    if (isDisconnected) this.callSession = null;
    else console.error(error, error.cause ?? "");
    this.view.is_playing = false;
    this.renderPlayButton();
    this.root.dataset.state = "error";
    const prefix = isDisconnected ? "" : "The playground could not go on. ";
    this.displayNotice(prefix + error.message);
    this.retryButton.hidden = !(isDisconnected && IS_IN_BOOK);
  }

  renderView(view) {
    this.view = view;
    if (view.resume_link) {
      this.resumeLink = view.resume_link;
      this.resumeLinkTime = performance.now();
    }
    if (view.setup) this.applySetup(view.setup);
    const unitBitmap = decodeBitmap(view.units);
    this.diagram.renderView(view, unitBitmap);
    this.map.renderView(view, unitBitmap);
    setMarkup(this.root.querySelector(".nnp-curves"), view.curves);
    setText(this.root.querySelector(".nnp-epoch"), view.epoch.toLocaleString("en"));
    const cells = this.root.querySelectorAll("[role=cell]");
    cells.forEach((cell, index) => setText(cell, view.scores[index]));
    this.displayNotice(`${view.notice} ${view.warning}`.trim());
    this.renderPlayButton();
    this.root.dataset.scores = JSON.stringify(view.raw_scores);
  }

  renderPlayButton() {
    const label = this.view.is_playing ? "Pause" : "Play";
    if (this.playButton.title !== label) {
      this.playButton.ariaLabel = this.playButton.title = label;
      this.playButton.querySelector("use").setAttribute("href", `#nnp-${label.toLowerCase()}`);
    }
    this.playButton.ariaDisabled = this.stepButton.ariaDisabled = !this.view.can_train;
  }

  applySetup(setup) {
    this.setup = setup;
    const { settings } = setup;
    // While actions are queued, this view is older than the controls' values.
    for (const control of this.queue.length ? [] : this.root.querySelectorAll("[data-setting]")) {
      const value = settings[control.dataset.setting];
      const option = [...(control.options ?? [])].find((o) => JSON.parse(o.value) === value);
      control.value = option?.value ?? value;
    }
    for (const readout of this.root.querySelectorAll("[data-readout]")) {
      setText(readout, String(settings[readout.dataset.readout]));
    }
    for (const button of this.root.querySelectorAll("[data-dataset]")) {
      button.ariaPressed = button.dataset.dataset === settings.dataset;
    }
    for (const button of this.root.querySelectorAll(".nnp-card button")) {
      button.ariaPressed = setup.trials.includes(button.textContent);
    }
    this.root.querySelector("[data-setting=strength]").disabled = settings.penalty === "none";
    this.root.querySelector("[data-setting=classes]").disabled = !setup.is_classification;
    setText(this.root.querySelector(".nnp-metric"), setup.is_classification ? "Accuracy" : "RMSE");
    this.diagram.applySetup(setup);
    this.map.applySetup(setup);
  }
}

function render({ model, el }) {
  if (IS_IN_BOOK && !window.nnbook.canRunPython) return; // keep the static fallback
  el.classList.add("nnp-host");
  el.innerHTML = model.get("markup");
  const root = el.querySelector(".nnp");
  const firstView = model.get("first_view");
  const urlStore = IS_IN_BOOK ? new UrlStore(firstView.resume_link) : null;
  const connect = IS_IN_BOOK ? connectToWorker : () => connectToKernel(model);
  const playground = new Playground(root, connect, urlStore);
  playground.renderView({ ...firstView, is_playing: false });

  if (IS_IN_BOOK) {
    urlStore.subscribe((link) => {
      playground.dispatchAction("open_link", link);
      if (link !== location.hash) return;
      requestAnimationFrame(() => root.scrollIntoView({ behavior: "instant" }));
    });
    // A scrollable ancestor would disable sticky positioning. A :has() rule would slow each frame.
    requestAnimationFrame(() => {
      for (let node = el; node?.closest(".cell"); node = node.parentElement) {
        node.style.overflow = "visible";
      }
    });
    // The stylesheet hides the theme's "Back to top" button, which would cover the playground.
    new IntersectionObserver((entries) => {
      document.body.classList.toggle("nnp-in-viewport", entries.at(-1).isIntersecting);
    }).observe(root);
  }
  playground.dispatchAction("refresh");
  return () => (playground.isClosed = true);
}

export default { render };
