// Once the mathematics is typeset, shrink any slide's type until the slide fits.
function fit() {
  const page = Reveal.getCurrentSlide();
  const body = page.querySelector(".body");
  const overflows = () => page.scrollHeight > page.clientHeight || body.scrollWidth > body.clientWidth;
  let percent = 100;
  do body.style.fontSize = `${percent}%`;
  while (overflows() && (percent -= 3) > 50);
}

window.MathJax = {
  tex: { inlineMath: [["$", "$"]] },
  startup: {
    pageReady: async () => {
      await MathJax.startup.defaultPageReady();
      await Reveal.initialize({
        width: 1280, height: 720, center: false, hash: true, slideNumber: "c/t",
        transition: "none", scrollActivationWidth: null,
      });
      Reveal.on("slidechanged", fit);
      fit();
    },
  },
};

// A clicker sends PageUp and PageDown, which must turn the page even from an explorer's slider.
addEventListener("keydown", (event) => {
  const turn = { PageDown: "next", PageUp: "prev" }[event.key];
  if (!turn || !event.target.closest(".knnlab-frames")) return;
  event.preventDefault();
  event.stopPropagation();
  event.target.blur();
  Reveal[turn]();
}, true);
