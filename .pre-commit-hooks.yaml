# A change to one file can break a spec that extends or reads it, so both hooks take a folder.
- id: ruleset-validate
  name: ruleset validate
  description: Finds the mistakes in Ruleset specs.
  language: python
  entry: ruleset validate
  args: [--strict, .]
  files: (?i)\.(ya?ml|csv|tsv|xls[xm]|ods)$
  pass_filenames: false
- id: ruleset-test
  name: ruleset test
  description: Runs the tests of Ruleset specs.
  language: python
  entry: ruleset test
  args: [.]
  files: (?i)\.(ya?ml|csv|tsv|xls[xm]|ods)$
  pass_filenames: false
