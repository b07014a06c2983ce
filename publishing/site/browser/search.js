// Search the passages that passages.py listed, and show each with its mathematics set.
{
  const MOST_SHOWN = 25;
  const IDLE_WORDS = new Set("a an and are do does how in is of the to what why with".split(" "));
  const SHORT_FOR = new Map([["def", "definition"], ["ex", "exercise"], ["prop", "proposition"], ["thm", "theorem"]]);
  const words = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").match(/\d+(\.\d+)*|\p{L}+/gu) ?? [];
  const unhyphenated = (text) => (text.match(/\p{L}+(-\p{L}+)+/gu) ?? []).map((word) => word.replaceAll("-", ""));
  const stem = (word) => word.replace(/(?<=\D{4})(ing|ed|s)$/, "").replace(/(?<=\D{3})(\D)\1$/, "$1");
  const index = new MiniSearch({
    fields: ["terms", "text"],
    storeFields: ["place", "html", "weight"],
    tokenize: (text) => [...words(text), ...unhyphenated(text)], // so that "knn" finds "k-NN"
    processTerm(term) {
      const word = term.toLowerCase().replace(/^0(?=\d)/, "");
      return !IDLE_WORDS.has(word) && stem(SHORT_FOR.get(word) ?? word);
    },
    searchOptions: {
      tokenize: words,
      boost: { terms: 4 },
      boostDocument: (id, term, { weight }) => weight,
      prefix: (term) => /^\D{4}/.test(term),
      fuzzy: (term) => (/^\D{5}/.test(term) ? 1 : false), // a slip, or "neighbor"
    },
  });
  index.addAll(PASSAGES);
  const [box, count, list] = [".finder input", ".found", ".passages"].map((s) => document.querySelector(s));

  function search() {
    const withAll = index.search(box.value, { combineWith: "AND" });
    const found = withAll.length ? withAll : index.search(box.value);
    const which = withAll.length || !found.length ? "found" : "with only some of these words";
    const shown = found.length > MOST_SHOWN ? `, of which these are the best ${MOST_SHOWN}` : "";
    count.textContent = box.value.trim() && `Passages ${which}: ${found.length || "none"}${shown}.`;
    list.innerHTML = found
      .slice(0, MOST_SHOWN)
      .map(({ id, place, html }) => `<li><a href="${id}">${place}</a><div>${html}</div></li>`)
      .join("");
    if (document.readyState === "complete") typeset(list); // before that, it is set with the page
    history.replaceState(null, "", `?${new URLSearchParams({ q: box.value })}`);
  }

  box.value = new URLSearchParams(location.search).get("q") ?? "";
  box.oninput = search;
  box.form.onsubmit = (event) => event.preventDefault();
  search();
  addEventListener("load", () => typeset(list));
}
