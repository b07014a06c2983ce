#import "style.typ": *

#set document(title: "knnlab: nearest neighbours and nonparametric regression", author: "The knnlab authors")
#set page(paper: "a4", margin: (x: 2.5cm, top: 2.6cm, bottom: 2.4cm))
#set text(11pt, lang: "en", region: "gb", font: ("Libertinus Serif", "New Computer Modern Math"))
#set par(justify: true, spacing: 1em)
#set table(inset: (x: 6pt, y: 4pt), stroke: (_, y) => (bottom: if y == 0 { 0.7pt } else { 0.3pt + luma(200) }))
#show table: set text(0.92em)
#show table: set par(justify: false)
#show table.cell.where(y: 0): strong
#show quote: set block(spacing: 1em)
// A short formula is not broken between lines.
#show math.equation.where(block: false): it => context if measure(it).width < 4.5cm { box(it) } else { it }
#show link: set text(blue)
#show quote.where(block: true): it => pad(left: 1em, it.body)
#show raw.where(block: true): set text(7.3pt)
#show raw.where(block: true): it => block(
  width: 100%, breakable: it.lines.len() > 14, fill: luma(246), inset: 6pt, radius: 2pt, it,
)
#show heading: set text(blue, hyphenate: false)
#show heading.where(level: 1): it => block(above: 0.6em, below: 1.2em, text(26pt, it.body))
#show heading.where(level: 2): set block(above: 1.7em, below: 0.9em)
#show heading.where(level: 3): set block(above: 1.5em, below: 0.8em)

#page[
  #v(5.5cm)
  #text(20pt, grey)[knnlab]

  #text(34pt, blue, weight: "bold", par(justify: false, leading: 0.45em)[Nearest neighbours and \ nonparametric regression])
  #line(length: 100%, stroke: 2.5pt + gold)
  #text(14pt)[A course in proofs and experiments]
  #v(1fr)
  The knnlab authors \ #text(grey)[MIT licence. Each data set is credited where it is used.]
]

#set page(header: context {
  let chapters = query(heading.where(level: 1))
  let begun = chapters.filter(it => it.location().page() <= here().page())
  if begun.len() > 0 and begun.last().location().page() < here().page() {
    text(9pt, grey, smallcaps(begun.last().body))
  }
}, numbering: "1")

#show outline.entry.where(level: 1): it => block(above: 1.1em, sticky: true, strong(it))
#[
  #show link: set text(black)
  #outline(depth: 2, indent: 1.6em)
]

#chapter(none, "About this book", "about")

This is the knnlab course on paper. It is also a set of notebooks and a site, and in those most of
its pictures move. They are called _explorers_. Here each is printed as it starts, and at the settings
that the text discusses, with the values of its controls in brackets below it.

A question comes before each explorer. Cover the pictures, and answer it first. Where the text goes
on to tell you to drag, click or press a button, compare the printed settings, or try it in the notebook.

The code is the notebooks' own, and what it printed stands below it. A call to `check` marks an
answer in the notebook, and three dots show where yours would go. Hints are at the back, apart from
the solutions, so that you can take one without seeing the other.

Calculations that you may skip are in smaller type, beside a thin line.

#include "text.typ"
