game: blood_sweat_tears
title: Leaders
section: The turn
order: 2
source: Blood, Sweat, and Tears
procedure: yes
columns:
  step: {type: text, label: Case}
  rule: {type: text}
rows:
  - [First card, "A platoon leader acts, or Leads."]
  - [Second card, "He may only Lead, and only if he has not yet."]
  - [Lead, "His unactivated bases in command take one shared action."]
  - [In command, "Chained to him, with gaps of up to {distances.command.value} cm."]
  - [Company commander, "As a platoon leader. He also activates platoon leaders, and any base of the company."]
  - [Commander removed, "Every subordinate base takes {marker_counts.commander_lost.markers} fire markers, or {marker_counts.commander_lost_near.markers} if in his command. Nobody replaces him."]
  - [Section leader, "He belongs to a Rifle base, and adds nothing."]
  - [Organization, "A section is 2–4 bases, and a platoon 3–4 sections and a leader. A company is 3–4 platoons, a commander and support weapons."]
