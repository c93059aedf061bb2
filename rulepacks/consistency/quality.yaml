rules:
  - id: QUALITY001
    severity: warning
    title: SOUL.md is nearly empty
    why: A model given so little falls back on its default manner.
    fix: Say who the agent is, how it speaks and what it will not do.
    when: { kind: [soul-spec, workspace] }
    match:
      script: |
        let soul = soul_file(pkg);
        if soul != () && soul.content == "text" && soul.size < 200 && soul.text.word_count() < 4 {
            soul.report(`${soul.path} is nearly empty`);
        }
    examples:
      flag: ['# Fern']
      pass: ['You are Fern, a patient gardener.']

  - id: QUALITY002
    severity: warning
    title: The description says too little
    why: It is all that people see in a registry's list.
    fix: Say in one sentence what the agent does and for whom.
    when: { field: [description] }
    match:
      script: |
        let description = pkg.field("description");
        let text = description.text.folded();
        if text.matches(`^(?:todo|tbd|lorem ipsum|(?:a |my |your )?description(?: here)?\W*$)`) {
            description.report("`description` is a placeholder");
        } else if text != ""
            && ((text.len < 10 && text.word_count() < 3) || text == pkg.field("displayName").text.folded())
        {
            description.report("`description` does not say what the agent does");
        }
    examples:
      flag: [{ manifest: { description: TODO } }, { manifest: { description: Fern } }]
      pass: [{ manifest: { description: A helpful assistant } }]

  - id: QUALITY010
    severity: info
    title: The length of SOUL.md
    why: It is loaded into every conversation, so its length is a running cost.
    fix: ''
    when: { kind: [soul-spec, workspace] }
    match:
      script: |
        let soul = soul_file(pkg);
        if soul != () && soul.content != "unread" {
            soul.report(`${soul.path}: ${soul.chars} chars`);
        }
    examples:
      flag: [You are Fern.]
      pass: [{ files: { SKILL.md: Water the plants. } }]
