// Shows the number of passed exercises beside each chapter in the navigation.
import { createElement, setText } from "./dom.js";
import { getEntryKey } from "./entry.js";

// Returns a Map from chapter name to {title, url, link}, in the order of the navigation.
export function findChapters() {
  const chapters = new Map();
  for (const link of document.querySelectorAll(".bd-docs-nav li > a.reference.internal")) {
    const url = link.href.split("#")[0];
    const name = decodeURIComponent(url.match(/([^/?]*?)(\.html|\/)?(\?.*)?$/)[1]);
    chapters.set(name, { title: link.textContent.trim(), url, link });
  }
  return chapters;
}

// Resolves to a Map from chapter name to exercise IDs, or to null if the request fails.
export async function fetchExerciseIds(baseUrl) {
  try {
    const response = await fetch(new URL("_static/exercises.json", baseUrl), { cache: "no-cache" });
    const pages = Object.entries(await response.json());
    return new Map(pages.map(([pageName, ids]) => [pageName.split("/").at(-1), ids]));
  } catch {
    return null;
  }
}

export function countPassed(store, exerciseIds) {
  const entries = exerciseIds.map((exercise) => store.getEntry(getEntryKey({ exercise })));
  return entries.filter((entry) => entry && entry.passed_source !== null).length;
}

export function displayProgress(store, chapters, exerciseIdsByChapter) {
  for (const [name, exerciseIds] of exerciseIdsByChapter) {
    const link = chapters.get(name)?.link;
    if (!link || exerciseIds.length === 0) continue;
    const badge = createElement("span", { class: "nnbook-progress", role: "img" });
    link.after(badge);
    const updateBadge = () => {
      const passedCount = countPassed(store, exerciseIds);
      const label = `${passedCount} of ${exerciseIds.length} coding exercises passed`;
      setText(badge, `${passedCount}/${exerciseIds.length}`);
      Object.assign(badge, { title: label, ariaLabel: label });
      badge.dataset.state =
        passedCount === exerciseIds.length ? "complete" : passedCount ? "started" : "empty";
    };
    updateBadge();
    store.addEventListener("change", ({ detail: key }) => {
      if (key === null || exerciseIds.some((exercise) => getEntryKey({ exercise }) === key)) {
        updateBadge();
      }
    });
  }
}
