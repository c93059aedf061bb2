- id: soulsieve
  name: soulsieve
  description: Scan every package, plugin and agent file in the repository.
  language: rust
  entry: soulsieve bulk .
  pass_filenames: false
  always_run: true

- id: soulsieve-prebuilt
  name: soulsieve
  description: The same with the soulsieve that is on the PATH, so that nothing is built.
  language: system
  entry: soulsieve bulk .
  pass_filenames: false
  always_run: true

- id: soulsieve-scan
  name: soulsieve scan
  description: Scan the repository as one persona package.
  language: rust
  entry: soulsieve scan
  pass_filenames: false
  always_run: true

- id: soulsieve-bulk
  name: soulsieve bulk
  description: Scan every persona package in the repository.
  language: rust
  entry: soulsieve bulk
  args: [.]
  pass_filenames: false
  always_run: true
