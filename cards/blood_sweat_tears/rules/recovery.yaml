game: blood_sweat_tears
title: Recovery
section: Movement and command
order: 7
source: Blood, Sweat, and Tears
columns:
  state: {type: text}
  in_command: {type: flag, label: In leader's command}
  markers: {type: integer, label: New markers, min: 0, max: 30}
rows:
  - [Pinned, no, 2]
  - [Pinned, yes, 1]
  - [Suppressed, no, 4]
  - [Suppressed, yes, 3]
notes:
  - "First roll for the markers that it has, at 5+: any hit stops the recovery."
  - A suppressed base in command whose worst new hit is a Pin becomes only Pinned.
