// Draws one picture, to learn whether it can be drawn.
#image(json("data.json").file, width: 2cm, height: 2cm)
