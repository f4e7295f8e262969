// Stores the run's link in the page's URL, so that a reload restores the run.

const LINK_PREFIX = "#playground";
const WRITE_INTERVAL_MS = 300; // browsers rate-limit replaceState

// Not in history.state, which Sphinx's own script overwrites on every load.
function writeAnchorLink(link) {
  try {
    sessionStorage.setItem(`nnbook-playground:${location.href}`, link);
  } catch {} // the storage is blocked or full
}

function readAnchorLink() {
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") return null;
  try {
    return sessionStorage.getItem(`nnbook-playground:${location.href}`);
  } catch {
    return null;
  }
}

class UrlStore {
  #initialLink;
  #link;
  #storedLink;
  #writeTime = -Infinity;
  #timer;

  // The URL stays unchanged until the run differs from `initialLink`.
  constructor(initialLink) {
    this.#initialLink = this.#link = this.#storedLink = initialLink;
  }

  // Calls `openLink` with the stored link, if any, and with each link that the user navigates to.
  subscribe(openLink) {
    const link = location.hash.startsWith(LINK_PREFIX) ? location.hash : readAnchorLink();
    if (link) openLink(link);
    window.addEventListener("hashchange", () => {
      if (!location.hash.startsWith(LINK_PREFIX)) {
        // A section's anchor stays in the URL, and the tab's storage holds the link.
        writeAnchorLink(this.#link === this.#initialLink ? "" : this.#link);
      } else if (location.hash !== this.#link) {
        // If the new link is rejected, the next write replaces it with that of a modified run.
        this.#storedLink = this.#initialLink;
        openLink(location.hash);
      }
    });
  }

  saveLink(link) {
    this.#link = link;
    clearTimeout(this.#timer);
    const delayMs = this.#writeTime + WRITE_INTERVAL_MS - performance.now();
    if (delayMs > 0) this.#timer = setTimeout(() => this.#writeLink(), delayMs);
    else this.#writeLink();
  }

  #writeLink() {
    if (this.#link === this.#storedLink) return;
    this.#storedLink = this.#link;
    this.#writeTime = performance.now();
    history.replaceState(null, "", this.#link);
  }
}
