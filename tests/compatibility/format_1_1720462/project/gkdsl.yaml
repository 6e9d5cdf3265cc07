format: 1
name: Frozen club
revision: 4
uses: [packs/north.zip]
book:
  title: Our war
  order: [terrier]
  chapters: [story.md]
gear_krieg:
  campaign:
    tv_per_vp: 25
