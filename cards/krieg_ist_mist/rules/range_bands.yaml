title: Range bands
section: Fire
order: 4
source: Krieg Ist Mist
columns:
  band: {type: text}
  max_mm: {type: number, label: Up to (mm)}
band: {to: max_mm}
rows:
  - [short, 150]
  - [medium, 300]
  - [long, 450]
