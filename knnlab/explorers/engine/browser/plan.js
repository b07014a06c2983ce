// Which places the reader is likely to want next. A place holds each control's stop.
const REACH = 32; // stops ahead of the hand: a second of a held key

// The place with every slider kept within its `at_most`.
function allowed(controls, at) {
  return at.map((stop, i) => {
    const { atMost } = controls[i];
    return atMost ? Math.min(stop, atMost.highest[at[atMost.control]]) : stop;
  });
}

function stepped(controls, at, control, steps) {
  return steps
    .map((step) => at[control] + step)
    .filter((stop) => stop >= 0 && stop < controls[control].texts.length)
    .map((stop) => allowed(controls, at.map((old, i) => (i === control ? stop : old))));
}

// Along one control, whose last move was by `stride` stops, or 0 if it has not moved yet.
// A quick drag skips stops, so its own pace comes before the stops in between.
function along(controls, at, control, stride) {
  const near = Array.from({ length: REACH }, (_, i) => i + 1);
  const way = Math.sign(stride);
  const steps = way
    ? [
        ...near.slice(0, 6).map((n) => n * stride),
        ...near.flatMap((n) => (n % 3 ? [n * way] : [n * way, (-n / 3) * way])),
      ]
    : near.slice(0, REACH / 2).flatMap((n) => [n, -n]);
  return stepped(controls, at, control, steps);
}

// A step or two on every control, for a hand that is on none.
function around(controls, at) {
  return [1, 2, 3].flatMap((n) => controls.flatMap((_, i) => stepped(controls, at, i, [n, -n])));
}
