format: 1
house_rule: dodge-without-legend
for: scion
summary: Legend no longer helps a character dodge.

formulas:
  dodge_rating: dexterity + athletics

examples:
  - name: Dexterity 4 and Athletics 3 dodge at 4, whatever the Legend
    target: {dexterity: 4, athletics: 3, legend: 5}
    expect: {dv: 4}
