// Lays out the blocks of blocks.py on A4 pages. They come as JSON, and a string in Typst is never read as markup.
#let report = json(bytes(sys.inputs.report))

#let ink = rgb("#1b1f24")
#let grey = rgb("#4c5665")
#let red = rgb("#8f1010")
#let rule = 0.1mm + rgb("#b9c0ca")
#let room = (width: 178mm, height: 245mm) // a page's text, less a heading that must stay with it
#let widest-letter = 3.3mm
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
// Chinese needs none, and has its own rules of where a line may end.
#let chinese = regex("\\p{Han}")
#let with-breaks(word, width) = context if measure(word).width <= width - 5mm { word } else {
  for piece in word.clusters().chunks(4).map(array.join) {
    if not piece.contains(chinese) { box() }
    piece
  }
}

#let words(part, width) = {
  let pieces = part.text.split(" ").map(word => if word.len() * widest-letter > width and part.style != "hash" {
    with-breaks(word, width)
  } else { word })
  let body = pieces.join(" ")
  text(dir: if part.right_to_left { rtl } else { ltr }, ..styles.at(part.style), body)
}

#let paragraph(part, width) = if part.style == "warning" {
  block(stroke: (left: 0.6mm + red), inset: (left: 1.8mm), outset: (y: 0.5mm), words(part, width))
} else { block(words(part, width)) }

#let svg(shapes, part) = {
  let box = "0 0 " + str(part.width) + " " + str(part.height)
  let source = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='" + box + "'>" + shapes + "</svg>"
  image(bytes(source), format: "svg", alt: part.alt, width: part.width * 1mm, height: part.height * 1mm)
}

// JSON cannot carry bytes, and a file would leave the picture on a disk. Inside SVG it can stay a data URI.
#let picture(part) = svg("<image width='100%' height='100%' href='" + part.source + "'/>", part)

#let strip-item(part, height, overhang) = box(width: part.width * 1mm, if part.kind == "hop" {
  block(height: height, align(horizon, part.above + "\n→\n" + part.below))
} else {
  let pictures = part.images.map(picture)
  let several = pictures.len() > 1
  block(below: 1mm, height: height, align(horizon, if several { grid(columns: 2, ..pictures) } else { pictures.first() }))
  pad(x: -overhang * 1mm, part.caption.text)
})

#let strip(part) = block(breakable: false, {
  set text(size: 7pt, fill: grey)
  set box(baseline: top)
  set par(leading: 0.3em)
  show box: set align(center)
  let items = part.items.map(item => strip-item(item, part.height * 1mm, part.overhang))
  par(leading: 1.5mm, items.join(h(part.gap * 1mm, weak: true)))
})

#let shares(part) = part.widths.map(share => share * 1fr)

// A generous guess at a block's height. Measuring lays it out twice, so that is kept for those that may fill a page.
#let most-height(part, width) = {
  let side-by-side(cells) = calc.max(..cells.zip(part.widths).map(((cell, share)) => most-height(cell, width * share)))
  if part.kind == "text" { (part.text.split("\n").len() + part.text.len() * widest-letter / width) * 4.5mm }
  else if part.kind in ("group", "stack") { part.blocks.map(inner => most-height(inner, width)).sum(default: 0mm) }
  else if part.kind == "table" { part.rows.map(side-by-side).sum(default: 10mm) }
  else if part.kind == "columns" { side-by-side(part.cells) }
  else { part.at("height", default: 10) * 1mm + 10mm }
}

// Only what is too tall for any page may split, since it would otherwise run off the page.
#let together(body, part, width) = {
  let above = if part.blocks.first().kind in ("heading", "group") { 5.5mm } else { 2.8mm }
  let whole = block.with(width: 100%, above: above)
  if most-height(part, width) < room.height { whole(breakable: false, body) } else {
    context whole(breakable: measure(body, width: width).height > room.height, body)
  }
}

#let render(part, width) = {
  let each(parts) = parts.map(inner => render(inner, width)).join()
  let across(cells) = cells.zip(part.widths).map(((cell, share)) => render(cell, width * share))
  if part.kind == "text" { paragraph(part, width) }
  else if part.kind == "image" { picture(part) }
  else if part.kind == "drawing" { svg(part.shapes, part) }
  else if part.kind == "strip" { strip(part) }
  else if part.kind == "columns" {
    let divided = (stroke: (left: rule), inset: (left: 1.5mm))
    grid(columns: shares(part), ..if part.divided { divided }, ..across(part.cells))
  } else if part.kind == "group" { together(each(part.blocks), part, width) }
  else if part.kind == "stack" {
    set block(spacing: 1.6mm)
    each(part.blocks)
  } else if part.kind == "heading" {
    if part.new_page { pagebreak(weak: true) }
    heading(level: part.level, words(part.title, width / 2))
  } else if part.kind == "line" {
    let caption = text(8pt, grey, words(part.caption, width))
    pad(top: 11mm, right: 5mm, block(width: 100%, stroke: (top: 0.15mm), inset: (top: 1.2mm), caption))
  } else if part.kind == "table" {
    let row(cells) = {
      let is-tall = most-height((..part, rows: (cells,)), width) > room.height
      across(cells).map(table.cell.with(breakable: is-tall))
    }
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
// Typst finds a font for any other script by itself. For Devanagari it would take one of its own that cannot shape it.
#set text(font: ("Libertinus Serif", "Noto Sans Devanagari", "Nirmala UI", "Kohinoor Devanagari"))
#set text(size: 9.5pt, fill: ink, lang: "en", ligatures: false)
#set par(leading: 0.5em, spacing: 2.4mm)
#set block(spacing: 2.4mm)
#set page(
  paper: "a4",
  margin: (x: 16mm, top: 18mm, bottom: 15mm),
  header: grid(
    columns: (3fr, 2fr),
    align: (left, right),
    column-gutter: 6mm,
    ..report.header.map(part => paragraph(part, room.width / 3)),
  ),
  footer: grid(
    columns: (1fr, auto),
    column-gutter: 6mm,
    paragraph(report.footer, room.width),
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

#if sys.inputs.warning != "" { paragraph((text: sys.inputs.warning, style: "warning", right_to_left: false), room.width) }
#for part in report.blocks { render(part, room.width) }
