// Times key presses and the pictures that they cause, on the page's own clock.
const probe = (window.probe = { key: 0, frames: [], paints: [], blanks: 0, watching: false });
const pictureIsShown = () =>
  [...document.querySelectorAll(".jp-OutputArea img")].some((img) => img.offsetHeight > 50);

for (const type of ["keydown", "pointerdown"])
  document.addEventListener(type, (event) => (probe.key = event.timeStamp), true);
document.addEventListener("load", (event) => {
  if (!event.target.matches?.(".jp-OutputArea img")) return;
  probe.frames.push(performance.now());
  requestAnimationFrame(() => setTimeout(() => probe.paints.push(performance.now())));
}, true);
(function tick() {
  if (probe.watching && !pictureIsShown()) probe.blanks++;
  requestAnimationFrame(tick);
})();

// Milliseconds from the last key to the last picture, once none has come for `quiet` ms.
// A move that leaves the picture as it was sends none, and gives null.
probe.lag = async (times, quiet) => {
  while (performance.now() - probe.key < 3000) {
    await new Promise((wake) => setTimeout(wake, 20));
    const last = times.at(-1);
    if (last > probe.key && performance.now() - last > quiet) return last - probe.key;
  }
  return null;
};
