// Lay the slides out once their mathematics is set, and keep the page-turning keys for the deck.
const [LEAST_TYPE, TALLEST_REMINDER] = [18, 230]; // pixels of 720

const overflows = (body) => body.scrollHeight > body.clientHeight || body.scrollWidth > body.clientWidth;

// Steps that do not fit first push out the reminder, and then go on to a slide of their own, which
// repeats the step before them. Only the browser knows how wide its type is.
function carryOver(page) {
  const body = page.querySelector(".body");
  const reminder = body.querySelector(".reminder");
  const isCrowded = reminder?.offsetHeight > TALLEST_REMINDER && body.children.length > 3;
  if (overflows(body) || isCrowded) reminder?.remove();
  const rest = [];
  while (body.scrollHeight > body.clientHeight && body.children.length > 2)
    rest.unshift(body.removeChild(body.lastChild));
  if (!rest.length) return;
  const [next, repeated] = [page.cloneNode(true), body.lastChild.cloneNode(true)];
  repeated.className = "step repeated";
  rest[0].classList.remove("fragment");
  next.querySelector(".body").replaceChildren(repeated, ...rest);
  page.after(next);
  carryOver(next);
}

// An explorer's picture takes the room that is left. Anything else that is too large gets smaller type.
function shrink(body) {
  const sheet = body.querySelector(".knnlab-sheet");
  if (sheet) {
    const explorer = body.querySelector(".veiled");
    const others = explorer.offsetTop + explorer.offsetHeight - sheet.offsetHeight;
    sheet.style.maxWidth = `calc(${body.clientHeight - others - 2}px * var(--aspect))`;
  }
  const text = body.querySelector(".printed:last-child:not(.highlight + *)");
  for (const part of [text, body].filter(Boolean)) {
    let size = parseFloat(getComputedStyle(part).fontSize);
    while (overflows(body) && size > LEAST_TYPE) part.style.fontSize = `${--size}px`;
  }
}

const loaded = new Promise((done) => addEventListener("load", done));
Object.assign(MathJax, {
  svg: { scale: 0.92 },
  startup: {
    pageReady: async () => {
      await Promise.all([loaded, MathJax.startup.defaultPageReady()]);
      document.querySelectorAll("section.steps").forEach(carryOver);
      document.querySelectorAll(".body").forEach(shrink);
      document.querySelector(".reveal").classList.remove("measuring");
      await Reveal.initialize({
        width: 1280, height: 720, margin: 0.02, center: false, display: "flex", controls: false,
        hash: true, slideNumber: "c/t", transition: "none", scrollActivationWidth: null,
        jumpToSlide: false, // its box opens on G, and would swallow the clicker's keys
        plugins: [RevealNotes],
      });
      Reveal.on("slidechanged", () => document.activeElement.blur());
      // A picture that has been seen is not veiled again, so a click back turns the page too.
      for (const type of ["fragmentshown", "slidechanged"])
        Reveal.on(type, () => {
          const seen = document.querySelector(".present .veiled.visible");
          setTimeout(() => seen?.classList.remove("fragment")); // once the other window has been told
        });
    },
  },
});

const unveil = () => Reveal.getCurrentSlide().querySelector(".veiled:not(.visible)") && Reveal.nextFragment();

addEventListener("keydown", (event) => {
  const explorer = Reveal.getCurrentSlide()?.querySelector(".knnlab-frames");
  if (!explorer || event.ctrlKey || event.metaKey || event.altKey) return;
  const all = (selector) => [...explorer.querySelectorAll(selector)];
  const [controls, focus] = [all("input, select"), document.activeElement];
  const others = all(".knnlab-presets + div button").slice(0, -1); // all but Reset
  const button = {
    r: others.find((other) => other.textContent === "Resample"),
    g: others.find((other) => other.textContent !== "Resample"),
  }[event.key] ?? all(".knnlab-presets button")[event.key - 1];

  if (button || event.key === "e") {
    unveil();
    if (button) button.click();
    else controls[(controls.indexOf(focus) + 1) % controls.length].focus();
    event.preventDefault();
    event.stopPropagation();
  } else if (explorer.contains(focus)) {
    // What is held keeps the keys that work it. Any other key lets go, and is the deck's.
    const isItsOwn = /^(Arrow.*|Home|End|Tab|Shift|Enter| )$/.test(event.key);
    if (isItsOwn || event.key === "Escape") event.stopPropagation();
    if (!isItsOwn) focus.blur();
    if (event.key.startsWith("Page")) event.preventDefault();
  }
}, true);
for (const type of ["pointerdown", "focusin"])
  addEventListener(type, (event) => event.target.closest(".veiled") && unveil(), true);

// Some clickers send arrows. So a control that was moved with the mouse does not keep the keys.
let isByMouse = false;
addEventListener("pointerdown", () => (isByMouse = true), true);
addEventListener("keydown", () => (isByMouse = false), true);
for (const type of ["click", "change"])
  addEventListener(type, (event) => {
    const isOpening = type === "click" && event.target.closest("label")?.querySelector("select");
    if (isByMouse && !isOpening) document.activeElement.blur();
  });
