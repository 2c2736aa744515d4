- id: aet-doctor
  name: aet doctor
  description: Checks the protocol's files, the contract and the results.
  entry: aet doctor
  language: python
  pass_filenames: false
  always_run: true
- id: aet-scope
  name: aet scope
  description: Checks the staged files against the approved task. It runs no command of the task.
  entry: aet verify --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
