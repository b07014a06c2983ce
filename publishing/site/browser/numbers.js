// Read numbers as people type them: "2/3", "58.6%", "5√5", "np.log(2)" or "a = 0.1, b = 0.2".
const KNOWN = { sqrt: Math.sqrt, exp: Math.exp, log: Math.log, ln: Math.log, pi: Math.PI, e: Math.E };
const SPELLINGS = [
  [/[−–]/g, "-"],
  [/(±|\+\/?-)\s*[\d.]+(e-?\d+|%)?/g, ""], // an error bar
  [/\d\s*\([\d.e%-]+\)\.?\s*$/, "?"], // an error bar or a factor: it is left unread
  [/np\.|[a-z]\w*\s*=|[≈~=°]|about|approx[a-z.]*|degrees|\.\s*$/g, ""],
  [/(?<![\d.] ?)[¼½¾⅓⅔]/g, (part) => `(${part.normalize("NFKD").replace("⁄", "/")})`],
  [/([\d.]+)\s*%/g, "($1/100)"],
  [/√([\d.]+)/g, "sqrt($1)"],
  [/√/g, "sqrt"],
  [/π/g, "pi"],
  [/[×·]/g, "*"],
  [/\^/g, "**"],
  [/([\d)])\s*(?=[(a-df-z]|ex)/g, "$1*"],
];

function valueOf(expression) {
  const words = expression.match(/[a-z]+/g) ?? [];
  if (/[^\w\s.()+*/-]/.test(expression) || !words.every((word) => Object.hasOwn(KNOWN, word))) return NaN;
  try {
    const compute = Function(...Object.keys(KNOWN), `"use strict"; return [${expression}][0]`);
    return Number(compute(...Object.values(KNOWN)));
  } catch {
    return NaN;
  }
}

// In a single number, "0,46" has a decimal comma, "22 026" a gap, and "22,026" is left unread.
function entriesIn(text, size) {
  if (size === 1) {
    const isAmbiguous = /(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)/.test(text);
    return [text.replace(/(\d) (?=\d{3}\b)/g, "$1").replace(/(\d),(?=\d)/g, isAmbiguous ? "$&" : "$1.")];
  }
  return text.replace(/^\((.*,.*)\)$|,$/, "$1").split(/,? and |[,;]|(?<=[\d%]) +(?=-?\.?\d)/);
}

// Null unless it holds `size` numbers.
function numbersIn(typed, size) {
  const entries = entriesIn(typed.toLowerCase().trim().replace(/^\[(.*)\]$/, "$1"), size);
  const respelled = (entry) => SPELLINGS.reduce((text, change) => text.replace(...change), entry);
  const numbers = entries.map((entry) => valueOf(respelled(entry)));
  return numbers.length === size && !numbers.some(Number.isNaN) ? numbers : null;
}
