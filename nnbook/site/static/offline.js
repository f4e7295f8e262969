// Registers the service worker, and asks it to cache this page and the files that it has loaded.
// <html data-offline> becomes "ready" once they are cached, or "failed".
(async () => {
  // Undefined outside a secure context, and unusable in a page opened from a file.
  if (!location.protocol.startsWith("http") || !("serviceWorker" in navigator)) return;
  const scriptUrl = new URL("../service-worker.js", document.currentScript.src);

  // Caching waits for the page's own downloads, so that it can reuse them from the HTTP cache.
  await new Promise((resolve) => window.addEventListener("load", resolve));
  await window.nnbook.widgetManager.catch(() => {});
  await window.nnbook.waitForWorkers();

  let registration;
  try {
    registration = await navigator.serviceWorker.register(scriptUrl, { updateViaCache: "none" });
  } catch {
    // The reader's settings block storage, or the network is down and nothing was registered.
  }
  if (!registration) return;
  await navigator.serviceWorker.ready;

  const loadedUrls = [location.href];
  let requestCount = 0;
  function requestCaching() {
    const requestIndex = ++requestCount;
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data: isCached }) => {
      port1.close();
      if (requestIndex !== requestCount) return;
      document.documentElement.dataset.offline = isCached ? "ready" : "failed";
    };
    document.documentElement.dataset.offline = "caching";
    (registration.active ?? navigator.serviceWorker.controller).postMessage(loadedUrls, [port2]);
  }

  // Fonts and MathJax's extensions are not in the manifest's list for the page.
  new PerformanceObserver((entries) => {
    loadedUrls.push(...entries.getEntries().map(({ name }) => name));
    requestCaching();
  }).observe({ type: "resource", buffered: true });
  navigator.serviceWorker.addEventListener("controllerchange", requestCaching);
  window.addEventListener("online", requestCaching);
})();
