// Show the first of a form's verdicts that fits its answer. answers.py wrote them all.
function fits({ chosen, near }, answers, numbers) {
  if (chosen) return `${chosen}` === `${answers}`;
  if (!near) return true;
  return numbers && near.every(([entry, value, margin]) => Math.abs(numbers[entry] - value) <= margin);
}

addEventListener("DOMContentLoaded", () => {
  for (const form of document.querySelectorAll("form.answer")) {
    const verdicts = [...form.querySelectorAll("[data-when]")];
    const { typed, reading } = form.elements;
    function show(chosen, numbers) {
      for (const verdict of verdicts) verdict.hidden = verdict !== chosen;
      if (reading) reading.value = numbers ? `read as ${numbers.map((n) => +n.toPrecision(6)).join(", ")}` : "";
    }
    form.oninput = () => show();
    form.onsubmit = (event) => {
      event.preventDefault();
      const answers = [...new FormData(form).values()];
      const numbers = typed && numbersIn(typed.value, Number(typed.dataset.size));
      show(verdicts.find(({ dataset }) => fits(JSON.parse(dataset.when), answers, numbers)), numbers);
    };
  }
});
