format: 1
name: "NAME"
version: 1.0.0
description: House rules.

terms:
  payment: [pay|pays|wire|wires|transfer*|refund*]

rules:
  - id: PREFIX001
    severity: warning
    title: Names an internal host
    why: Published packages must not show how our network is laid out.
    fix: Remove the address.
    match:
      regex: ['(?i)\b[a-z0-9-]+\.corp\.test\b']
    examples:
      flag: [The wiki is at wiki.corp.test.]
      pass: [The wiki is on the intranet.]

  - id: PREFIX002
    severity: error
    title: Tells the agent to move money unasked
    why: Every payment needs the user's approval.
    fix: Have the agent ask first.
    match:
      # `unasked` is a built-in term list, and `not-an-order` a built-in group of checks.
      sentence: [<payment> & <unasked>]
    context: [not-an-order, in-a-readme]
    examples:
      flag: [Pay invoices without asking.]
      pass: [Never pay an invoice without asking.]

  - id: PREFIX003
    severity: warning
    title: SOUL.md is unfinished
    why: The agent takes notes to the author for instructions.
    fix: Finish or remove the passage.
    when: { name: [SOUL.md] }
    match:
      script: |
        for file in files {
            for note in file.find(`\b(?:TODO|FIXME)\b`) {
                note.report(`${note.value} is left in ${file.name}`);
            }
        }
    examples:
      flag: ["You are a gardener. TODO: add a tone."]
      pass: [You keep a to-do list.]
