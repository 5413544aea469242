# The whole folder is checked, since a change to one rule can break an encounter that uses it.
- id: tablelaw-check
  name: tablelaw check
  description: Finds every fault in rulesets, house rules and encounters, and runs their examples.
  entry: tablelaw check
  args: ["."]
  language: python
  always_run: true  # Even for a commit that only deletes a file.
  pass_filenames: false
