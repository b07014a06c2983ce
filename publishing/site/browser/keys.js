// One key goes to the next explorer or hint, and so do the page's first stops for the Tab key.
addEventListener("DOMContentLoaded", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const goals = {
    e: ["explorer", () => all(".knnlab-inputs > :first-child :is(input, select)")],
    h: ["hint", () => all("summary").filter((fold) => fold.textContent === "Hint 1")],
  };

  // The next is counted from the focus while that is in view, and otherwise from the window's top.
  function goTo(stops) {
    const topOf = (element) => element.getBoundingClientRect().top;
    const focus = document.activeElement.closest("article *");
    const from = focus && topOf(focus) >= 0 && topOf(focus) < innerHeight ? topOf(focus) : 0;
    const next = stops.find((stop) => topOf(stop) > from + 1) ?? stops[0];
    next.focus({ preventScroll: true });
    const explorer = next.closest(".knnlab-frames");
    (explorer ?? next).scrollIntoView({ block: "center" });
  }

  let last = document.querySelector(".skip-to-content");
  for (const [key, [name, stops]] of Object.entries(goals)) {
    if (!stops().length) continue;
    const link = Object.assign(last.cloneNode(), { textContent: `Skip to the next ${name}` });
    link.onclick = (event) => (event.preventDefault(), goTo(stops()));
    last.after((last = link));
    addEventListener("keydown", (event) => {
      const isTyping = event.target.matches("input:not([type=range], [type=radio]), .answer select");
      const isChord = event.ctrlKey || event.metaKey || event.altKey;
      if (event.key.toLowerCase() !== key || isTyping || isChord) return;
      event.preventDefault();
      goTo(stops());
    });
  }
});
