// Search the passages that passages.py listed, and show each with its mathematics set.
{
  const MOST_SHOWN = 25;
  const index = new MiniSearch({
    fields: ["terms", "text"],
    storeFields: ["place", "html", "weight"],
    tokenize: (text) => text.normalize("NFD").replace(/\p{M}/gu, "").match(/\d+(\.\d+)*|\p{L}+/gu) ?? [],
    searchOptions: {
      boost: { terms: 4 },
      boostDocument: (id, term, { weight }) => weight,
      combineWith: "AND",
      prefix: (term) => /^\D{3}/.test(term),
      fuzzy: (term) => (/^\D{6}/.test(term) ? 1 : false), // a slip, or "neighbor"
    },
  });
  index.addAll(PASSAGES);
  const [box, count, list] = [".finder input", ".found", ".passages"].map((s) => document.querySelector(s));

  function search() {
    const found = index.search(box.value);
    const shown = found.length > MOST_SHOWN ? `, of which these are the best ${MOST_SHOWN}` : "";
    count.textContent = box.value.trim() && `Passages found: ${found.length || "none"}${shown}.`;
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
