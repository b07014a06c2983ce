// Show the first of a form's verdicts that fits its answer. answers.py wrote them all.
const KNOWN = { sqrt: Math.sqrt, exp: Math.exp, log: Math.log, pi: Math.PI, e: Math.E };

// The numbers in "2/3", "np.sqrt(2)" or "[0.1, 0.2]", and none if it cannot be read.
function numbersIn(typed) {
  const text = typed.toLowerCase().replaceAll("np.", "").replaceAll("−", "-").replaceAll("^", "**");
  const words = text.match(/[a-z]+/g) ?? [];
  if (/[^\w\s.,()[\]+*/-]/.test(text) || !words.every((word) => Object.hasOwn(KNOWN, word))) return [];
  // In JavaScript, "(1, 2)" would be 2, and "sqrt(0,5)" the root of 0.
  const entries = text.replace(/^\s*[[(](.*,.*)[\])]\s*$/, "$1").split(",");
  try {
    const value = (entry) => Function(...Object.keys(KNOWN), `"use strict"; return (${entry})`);
    return entries.map((entry) => Number(value(entry)(...Object.values(KNOWN))));
  } catch {
    return [];
  }
}

function fits(answers, { chosen, size, near }) {
  if (chosen) return `${chosen}` === `${answers}`;
  if (!near) return true;
  const numbers = numbersIn(answers[0]);
  const isNear = ([entry, value, margin]) => Math.abs(numbers[entry] - value) <= margin;
  return numbers.length === size && near.every(isNear);
}

addEventListener("DOMContentLoaded", () => {
  for (const form of document.querySelectorAll("form.answer")) {
    const verdicts = [...form.querySelectorAll("[data-when]")];
    const show = (chosen) => verdicts.forEach((verdict) => (verdict.hidden = verdict !== chosen));
    form.oninput = () => show(null);
    form.onsubmit = (event) => {
      event.preventDefault();
      const answers = [...new FormData(form).values()];
      show(verdicts.find((verdict) => fits(answers, JSON.parse(verdict.dataset.when))));
    };
  }
});
