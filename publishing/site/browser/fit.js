// Make each table, formula and printed output whole at the page's width.
const LEAST_PRINT = 0.75; // of its size. A longer line wraps instead, unless it is under headings

function roomFor(element) {
  const holder = element.closest("td") ?? element.closest("p, li, .option > span, div");
  const style = getComputedStyle(holder);
  return holder.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
}

// Each kind is measured all at once and then changed, so that the page is laid out only a few times.
function fit(root = document.querySelector("article")) {
  const all = (selector) => [...root.querySelectorAll(selector)];
  const [tables, formulas, prints] = ["table", "mjx-math", ".printed"].map(all);
  for (const table of tables) table.classList.remove("stacked");
  for (const print of prints) print.classList.remove("wrapped");
  for (const element of [...formulas, ...prints]) element.style.fontSize = "";

  const wide = tables.filter((table) => table.parentElement.scrollWidth > table.parentElement.clientWidth);
  for (const table of wide) table.classList.add("stacked");

  const comma = (formula) => (formula.closest(".whole") ? 8 : 0);
  const scales = formulas.map((formula) => (roomFor(formula) - comma(formula)) / formula.offsetWidth);
  const shares = prints.map((print) => (print.clientWidth - 4) / print.scrollWidth);
  const overflows = prints.map((print) => print.scrollWidth > print.clientWidth);
  formulas.forEach((formula, i) => {
    if (0 < scales[i] && scales[i] < 1) formula.style.fontSize = `${Math.floor(100 * scales[i])}%`;
  });
  prints.forEach((print, i) => {
    if (!overflows[i]) return;
    const isTable = print.children.length > 2 && !/[\d.]{2}/.test(print.firstChild.textContent);
    if (shares[i] < LEAST_PRINT && !isTable) print.classList.add("wrapped");
    else print.style.fontSize = `calc(var(--print-size) * ${shares[i]})`;
  });
}

async function typeset(element) {
  await MathJax.startup.promise;
  await MathJax.typesetPromise([element]);
  fit(element);
}

addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  fit();
  document.querySelector(":target")?.scrollIntoView(); // typesetting moved it
  let width = innerWidth;
  addEventListener("resize", () => width !== (width = innerWidth) && fit());
  addEventListener("toggle", (event) => event.target.open && fit(event.target), true);
  document.body.dataset.fitted = "";
});
