// Adds the keyboard, screen reader and print support that the theme lacks.
(() => {
  const SCROLLABLE_SELECTOR =
    "pre, .math, mjx-container[display], .output, .output div, .pst-scrollable-table-container";
  const article = document.querySelector("article") ?? document.body;

  // The arrow keys scroll an element only if it is focusable.
  const scrollingTabStops = new WeakSet();
  function updateScrollingTabStops() {
    for (const element of article.querySelectorAll(SCROLLABLE_SELECTOR)) {
      const isScrollable = ["auto", "scroll"].includes(getComputedStyle(element).overflowX);
      if (isScrollable && element.scrollWidth > element.clientWidth) {
        element.tabIndex = 0;
        scrollingTabStops.add(element);
      } else if (scrollingTabStops.delete(element)) {
        element.tabIndex = -1;
      }
    }
  }

  // On a narrow screen each sidebar is a modal dialog, which a link within the page leaves open.
  function closeDrawer({ currentTarget: dialog, target }) {
    const link = target.closest("a[href]");
    if (link?.pathname !== location.pathname) return;
    // The theme's earlier listener returns the focus to the drawer's button.
    const section = document.getElementById(decodeURIComponent(link.hash.slice(1))) ?? article;
    dialog.addEventListener("close", () => focusSection(section), { once: true });
    dialog.close();
  }

  function focusSection(section) {
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
    section.addEventListener("blur", () => section.removeAttribute("tabindex"), { once: true });
    section.scrollIntoView();
  }

  // Browsers omit backgrounds in print, so the dark theme's text would be pale on white.
  function useLightThemeForPrint() {
    const { dataset } = document.documentElement;
    if (dataset.theme !== "dark") return;
    dataset.theme = "light";
    window.addEventListener("afterprint", () => (dataset.theme = "dark"), { once: true });
  }

  // This aria-label would override the visible text.
  for (const summary of article.querySelectorAll(".cell summary")) {
    summary.removeAttribute("aria-label");
  }
  for (const dialog of document.querySelectorAll("dialog[id$='-sidebar-modal']")) {
    dialog.addEventListener("click", closeDrawer);
  }
  window.addEventListener("beforeprint", useLightThemeForPrint);
  new ResizeObserver(updateScrollingTabStops).observe(article);
})();
