// Lays out the blocks of blocks.py on A4 pages. They come as JSON, and a string in Typst is never read as markup.
#let report = json(bytes(sys.inputs.report))

#let ink = rgb("#1b1f24")
#let grey = rgb("#4c5665")
#let red = rgb("#8f1010")
#let rule = 0.1mm + rgb("#b9c0ca")
#let room = (width: 178mm, height: 264mm)
#let styles = (
  plain: (:),
  strong: (weight: "bold"),
  quiet: (fill: grey),
  small: (size: 8.5pt),
  hash: (font: "DejaVu Sans Mono", size: 6.6pt),
  warning: (fill: red),
  possible: (weight: "bold", fill: rgb("#166534")),
  unsure: (weight: "bold", fill: rgb("#8a5200")),
  excluded: (weight: "bold", fill: red),
  disputed: (weight: "bold", fill: rgb("#5b2d8f")),
)

// A path or a note may have no space to break at. An empty box allows a break, and adds nothing to copied text.
#let long-word = regex("[^\\s\\p{Han}]{18,}")
#let with-breaks(word) = word.text.clusters().chunks(6).map(piece => piece.join()).join(box())

#let words(part) = {
  let body = if part.style == "hash" or not part.text.contains(long-word) { part.text } else {
    show long-word: with-breaks
    part.text
  }
  text(dir: if part.right_to_left { rtl } else { ltr }, ..styles.at(part.style), body)
}

#let paragraph(part) = if part.style == "warning" {
  block(stroke: (left: 0.6mm + red), inset: (left: 1.8mm), outset: (y: 0.5mm), words(part))
} else { block(words(part)) }

#let svg(shapes, part) = {
  let box = "0 0 " + str(part.width) + " " + str(part.height)
  let source = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='" + box + "'>" + shapes + "</svg>"
  image(bytes(source), format: "svg", alt: part.alt, width: part.width * 1mm, height: part.height * 1mm)
}

// JSON cannot carry bytes, and a file would leave the picture on a disk. Inside SVG it can stay a data URI.
#let picture(part) = svg("<image width='100%' height='100%' href='" + part.source + "'/>", part)

#let strip-item(part, height, overhang) = {
  set text(size: 7pt, fill: grey)
  set align(center)
  set par(leading: 0.3em)
  if part.kind == "hop" {
    box(width: part.width * 1mm, height: height, align(horizon, [#part.above \ → \ #part.below]))
  } else {
    box(width: part.width * 1mm, {
      let pictures = par(leading: 0pt, part.images.map(each => box(picture(each))).join())
      block(below: 1mm, height: height, align(horizon, pictures))
      pad(x: -overhang * 1mm, words(part.caption))
    })
  }
}

#let strip(part) = block(breakable: false, {
  set box(baseline: top)
  let items = part.items.map(item => strip-item(item, part.height * 1mm, part.overhang))
  par(leading: 1.5mm, items.join(h(part.gap * 1mm, weak: true)))
})

#let shares(part) = part.widths.map(share => share * 1fr)

// Only what is too tall for any page may split, since it would otherwise run off the page.
#let together(body, width, above) = context block(
  width: 100%, above: above, breakable: measure(body, width: width).height > room.height - 12mm, body,
)

// Measuring every cell would be slow, and only a long text can make one as tall as a page.
#let length(part) = if part.kind == "text" { part.text.len() + 60 } else if part.kind == "stack" {
  part.blocks.map(length).sum(default: 0)
} else { 0 }
#let is-long(part) = length(part) > 1200

#let render(part, width) = {
  let each(parts) = parts.map(inner => render(inner, width)).join()
  let across(cells) = cells.zip(part.widths).map(((cell, share)) => render(cell, width * share))
  if part.kind == "text" { paragraph(part) }
  else if part.kind == "image" { picture(part) }
  else if part.kind == "drawing" { svg(part.shapes, part) }
  else if part.kind == "strip" { strip(part) }
  else if part.kind == "columns" {
    let divided = (stroke: (left: rule), inset: (left: 1.5mm))
    grid(columns: shares(part), ..if part.divided { divided }, ..across(part.cells))
  } else if part.kind == "group" {
    together(each(part.blocks), width, if part.blocks.first().kind in ("heading", "group") { 5.5mm } else { 2.8mm })
  } else if part.kind == "stack" {
    set block(spacing: 1.6mm)
    each(part.blocks)
  } else if part.kind == "heading" {
    if part.new_page { pagebreak(weak: true) }
    heading(level: part.level, words(part.title))
  } else if part.kind == "line" {
    pad(top: 11mm, right: 5mm, block(width: 100%, stroke: (top: 0.15mm), inset: (top: 1.2mm), text(8pt, grey, words(part.caption))))
  } else if part.kind == "table" {
    let row(cells) = across(cells).map(table.cell.with(breakable: cells.any(is-long)))
    table(
      columns: shares(part),
      stroke: if part.ruled { (bottom: rule, rest: none) },
      align: if part.centred { horizon } else { top },
      inset: (left: 0pt, right: 2mm, y: if part.ruled { 1.3mm } else { 0.75mm }),
      ..if part.titles.len() > 0 { (table.header(..across(part.titles)),) },
      ..part.rows.map(row).flatten(),
    )
  } else { panic("No layout for " + part.kind) }
}

#set document(title: report.title.text)
#set text(size: 9.5pt, fill: ink, lang: "en", ligatures: false)
#set par(leading: 0.5em, spacing: 2.4mm)
#set block(spacing: 2.4mm)
#set page(
  paper: "a4",
  margin: (x: 16mm, top: 18mm, bottom: 15mm),
  header: grid(columns: (3fr, 2fr), align: (left, right), column-gutter: 6mm, ..report.header.map(paragraph)),
  footer: grid(
    columns: (1fr, auto),
    column-gutter: 6mm,
    paragraph(report.footer),
    context text(8.5pt, [Page #counter(page).display("1 of 1", both: true)]),
  ),
)
#show heading: it => block(
  width: 100%,
  above: (6mm, 6mm, 4.5mm).at(it.level - 1),
  below: (4mm, 2.6mm, 2mm).at(it.level - 1),
  inset: (bottom: 1.3mm),
  stroke: (bottom: (none, 0.2mm + ink, rule).at(it.level - 1)),
  sticky: true,
  text(size: (19pt, 13pt, 11pt).at(it.level - 1), it.body),
)

#for part in report.blocks { render(part, room.width) }
