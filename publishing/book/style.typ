// The parts of the book that manuscript.py calls for.
#let (blue, gold, grey) = (rgb("#0072b2"), rgb("#e69f00"), rgb("#5c6470"))

#let target(name) = [#metadata(none)#label(name)]
#let page-of(name) = context link(label(name), [p.~#counter(page).at(label(name)).first()])

#let chapter(number, title, name) = {
  pagebreak(weak: true)
  v(2.2cm)
  if number != none { text(14pt, grey, smallcaps[Lesson #number]) }
  [#heading(numbering: if number != none { (..) => number }, title)#label(name)]
}

#let statement(name, body) = block(
  width: 100%, breakable: false, fill: blue.lighten(93%), stroke: (left: 2pt + blue),
  inset: (x: 10pt, y: 8pt), target(name) + body,
)

#let aside(body) = block(width: 100%, stroke: (left: 0.5pt + grey), inset: (left: 10pt, y: 2pt), text(0.92em, body))
#let leading(body) = block(sticky: true, body) // stays with what follows it

#let exercise(title, kind, name, body) = block(
  width: 100%, breakable: false, stroke: (left: 2pt + gold), inset: (left: 10pt, y: 3pt), above: 1.4em, below: 1.4em,
)[
  #target(name)*#title* · #kind #h(1fr)
  #text(0.85em, grey)[hints #page-of("hints-" + name), solution #page-of("solutions-" + name)]

  #body
]
#let option(letter, body) = block(spacing: 0.7em, grid(columns: (2em, 1fr), strong[(#letter)], body))

#let group(title) = heading(level: 2, outlined: false, title)
#let answer(part, title, name, body) = {
  set text(0.92em)
  block(sticky: true, above: 1.3em, below: 0.6em)[
    #target(part + "-" + name)*#link(label(name), title)* #text(0.9em, grey, page-of(name))
  ]
  body
}
#let work(body) = block(breakable: false, pad(left: 1.5em, { set par(justify: false); h(-1.5em) + text(10pt, body) }))

#let printed(lines) = block(inset: (x: 6pt), above: 0.7em, text(7.6pt, font: "DejaVu Sans Mono", raw(lines)))

// All pictures are at one scale, so that their type is of one size.
#let picture(file, inches, alt, title, setting, caption) = block(
  width: 100%, breakable: false, above: 1.3em, below: 1.5em,
  {
    align(center, image(file, width: calc.min(inches / 10, 1) * 100%, alt: alt))
    if caption != "" {
      set par(justify: false)
      block(above: 0.4em, inset: (x: 5%), text(9pt)[
        #strong(title) #if setting != "" and setting not in title { text(grey)[(#setting)] } \ #caption
      ])
    }
  },
)
