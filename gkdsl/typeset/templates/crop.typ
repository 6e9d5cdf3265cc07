// A picture with a share cut from each side.
#let (file, cuts) = json("data.json")
#let (left, right, top, bottom) = cuts
#context {
  let shape = measure(image(file, width: 100mm))
  let scale = 80mm / calc.max(shape.width * (1 - left - right), shape.height * (1 - top - bottom))
  let (width, height) = (shape.width * scale, shape.height * scale)
  page(width: width * (1 - left - right), height: height * (1 - top - bottom), margin: 0pt, fill: none, {
    place(dx: -left * width, dy: -top * height, box(width: width, height: height, image(file, width: width, height: height)))
  })
}
