// Sets the figures that typeset.py describes. All text comes in as data, so none is read as markup.
#let data = json(bytes(sys.inputs.data))
#let unit = data.unit * 1pt
#let point(p) = (p.at(0) * unit, p.at(1) * unit)
#let ink(colour) = if colour != none { rgb(colour) }

#set document(date: none)
#set page(width: auto, height: auto, margin: data.margin * unit, fill: white)
#set text(font: data.fonts, size: 10pt, top-edge: "baseline", bottom-edge: "baseline")

#let path(strokes, colour, thickness, is-dashed) = place(curve(
  fill: if thickness == 0 { ink(colour) },
  stroke: if thickness > 0 {
    let dash = if is-dashed { data.dashes.map(length => length * unit) }
    (paint: ink(colour), thickness: thickness * unit, join: "round", dash: dash)
  },
  ..for (start, ..steps) in strokes {
    (curve.move(point(start.first())),)
    steps.map(step => if step.len() == 1 { curve.line(point(step.first())) } else {
      curve.cubic(..step.map(point))
    })
  },
))

#let plate(x, y, width, height, fill, frame) = place(dx: x * unit, dy: y * unit, rect(
  width: width * unit, height: height * unit, radius: 3 * unit, fill: ink(fill),
  stroke: if frame != none { 0.8 * unit + ink(frame) },
))

// Text that is wider than the room which the layout gave it is set smaller.
#let words(x, y, room, is-centred, parts) = context {
  let body = parts.map(((part, colour)) => text(fill: ink(colour), part)).join()
  let width = measure(body).width
  let size = calc.min(1, room * unit / calc.max(width, 1pt))
  let left = x * unit - if is-centred { size * width / 2 } else { 0pt }
  place(dx: left, dy: y * unit, box(width: 2 * width + 1pt, text(size: size * 10pt, body)))
}

#data.figures.map(figure => block(
  width: figure.width * unit, height: figure.height * unit, spacing: 2 * data.margin * unit, {
    for line in figure.lines { path(..line) }
    for item in figure.boxes { plate(..item) }
    for item in figure.texts { words(..item) }
  },
)).join(if data.paged { pagebreak() })
