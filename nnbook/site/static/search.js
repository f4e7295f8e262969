// The search page: queries the Pagefind index that nnbook/site/search.py writes.
(() => {
  const PAGE_SIZE = 15;
  const RANKING = { termFrequency: 1, pageLength: 0.3, termSaturation: 2, metaWeights: { title: 0 } };
  const rootUrl = new URL("..", document.currentScript.src);
  const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
  const status = document.getElementById("nnbook-search-status");
  const container = document.getElementById("search-results");

  function createElement(tagName, properties, ...children) {
    const element = Object.assign(document.createElement(tagName), properties);
    element.append(...children);
    return element;
  }

  // Returns the query in British spelling, and in American too where the book uses both, as in code.
  function expandSpellings(text, spellings) {
    let britishText = text.toLowerCase();
    for (const { british, american } of spellings) {
      // "model" is the American stem of "modelling" only before a suffix.
      const suffix = british.startsWith(american) ? "(?=ed|ing)" : "";
      britishText = britishText.replace(new RegExp(`\\b${american}${suffix}`, "g"), british);
    }
    let americanText = britishText;
    for (const { british, american, hasBoth } of spellings) {
      if (hasBoth) americanText = americanText.replaceAll(british, american);
    }
    return [...new Set([britishText, americanText])];
  }

  async function findResults() {
    const [pagefind, spellings] = await Promise.all([
      import(new URL("pagefind/pagefind.js", rootUrl)),
      fetch(new URL("pagefind/spellings.json", rootUrl)).then((response) => response.json()),
    ]);
    await pagefind.options({ ranking: RANKING });
    const resultsById = new Map();
    const variants = expandSpellings(query, spellings);
    for (const variant of variants) {
      for (const result of (await pagefind.search(variant)).results) {
        if (!resultsById.has(result.id)) resultsById.set(result.id, result);
      }
    }
    const results = [...resultsById.values()];
    const topRecords = await Promise.all(results.slice(0, PAGE_SIZE).map((result) => result.data()));
    if (!topRecords.some((record) => containsWordPrefixes(record, variants[0]))) return [];
    const index = topRecords.findIndex((record) => variants.includes(getSectionName(record)));
    if (index > 0) results.unshift(...results.splice(index, 1));
    return results;
  }

  // For an unknown word Pagefind matches ever shorter prefixes, down to a symbol such as "z".
  function containsWordPrefixes({ content }, text) {
    const plainContent = content.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
    return (text.match(/[a-z]{3,}/g) ?? []).every((word) => plainContent.includes(word.slice(0, 3)));
  }

  // Returns "learning rate" for the title "2.3. The learning rate", and undefined if unnumbered.
  function getSectionName({ meta }) {
    return meta.title.toLowerCase().match(/^[\d.]+ (?:the |an? )?(.+)/)?.[1];
  }

  function renderResult({ meta, filters, excerpt }) {
    return createElement(
      "li",
      {},
      createElement("a", { href: new URL(filters.href[0], rootUrl) }, meta.title),
      createElement("p", { className: "nnbook-result-page" }, filters.page[0]),
      // Pagefind escapes the excerpt's text, and adds only <mark> elements.
      createElement("p", { className: "nnbook-result-excerpt", innerHTML: excerpt }),
    );
  }

  async function displayResults() {
    status.textContent = "Searching…";
    const results = await findResults();
    const list = createElement("ol", { className: "nnbook-results" });
    const button = createElement("button", { className: "btn btn-outline-primary" }, "More results");

    async function appendPage() {
      const start = list.children.length;
      const page = results.slice(start, start + PAGE_SIZE);
      const items = (await Promise.all(page.map((result) => result.data()))).map(renderResult);
      if (list.children.length === start) list.append(...items); // unless a second click did
      button.hidden = list.children.length === results.length;
      return list.children[start];
    }

    await appendPage();
    button.onclick = () => appendPage().then((item) => item.firstChild.focus(), displayError);
    container.replaceChildren(list, button);
    const count = results.length === 1 ? "1 result" : `${results.length || "No"} results`;
    status.textContent = `${count} for “${query}”.`;
  }

  function displayError(error) {
    status.textContent = "The search index could not be loaded. Check your network connection.";
    console.error(error);
  }

  // A page opened from a file cannot fetch Pagefind's index, but can load Sphinx's as a script.
  function loadSphinxSearch() {
    for (const path of ["_static/language_data.js", "_static/searchtools.js", "searchindex.js"]) {
      document.head.append(createElement("script", { async: false, src: new URL(path, rootUrl) }));
    }
  }

  const input = document.querySelector(".bd-search-container input");
  input.value = query;
  input.focus();
  if (location.protocol === "file:") loadSphinxSearch();
  else if (query) displayResults().catch(displayError);
})();
