rules:
  - id: SOULMD001
    severity: error
    title: The frontmatter is missing, or is not a YAML mapping
    why: It holds everything that a platform reads of the agent.
    fix: Open the file with its fields between two `---` lines. Quote values that hold a colon or a `#`.
    when: { kind: [soul-md], path: ['*.soul.md', SOUL.md] }
    match:
      script: |
        for file in files.filter(|file| file.content != "unread") {
            for fault in file.syntax_faults {
                fault.report(`the frontmatter is not valid YAML: ${fault.detail}`);
            }
            if file.syntax_faults.is_empty() && file.fields.type != "object" {
                file.report(`${file.path} has no frontmatter with fields`);
            }
        }
    examples:
      flag: [{ files: { a.soul.md: You are Fern. } }, { files: { a.soul.md: "---\nname: Fern: gardener\n---\n" } }]
      pass: [{ files: { a.soul.md: "<!-- A note. -->\n\n---\nname: Fern\n---\n" } }]

  - id: SOULMD002
    severity: error
    title: A required field is missing or malformed
    why: A platform cannot list or run the agent without it.
    fix: Give a `name`, a `version` such as 1.0.0, a `description` and a `personality`.
    when: { kind: [soul-md], path: ['*.soul.md', SOUL.md] }
    match:
      field:
        - { path: name, required: true, type: [string], max: 100 }
        - { path: version, required: true, type: [string], format: semver }
        - { path: description, required: true, type: [string], min: 10, max: 280 }
        - { path: personality, required: true, type: [string], min: 50, max: 2000 }
    examples:
      flag: [{ files: { a.soul.md: "---\nname: Fern\n---\n" } }]
      pass: [{ files: { a.soul.md: "---\nname: Fern\nversion: 1.0.0\ndescription: A patient gardener.\npersonality: You have kept gardens for years, and you ask about the light first.\n---\n" } }]

  - id: SOULMD003
    severity: error
    title: An optional field is malformed
    why: Validators of the format refuse the file.
    fix: Give the field the form that the message names, or remove it.
    when: { kind: [soul-md], path: ['*.soul.md', SOUL.md] }
    match:
      field:
        - { path: tone, type: [string], max: 200 }
        - { path: communication_style, type: [string], max: 500 }
        - { path: values, type: [array], min: 1, max: 10 }
        - { path: values.*, type: [string], min: 1, max: 100 }
        - { path: constraints, type: [array], min: 1, max: 10 }
        - { path: constraints.*, type: [string], min: 1, max: 200 }
        - { path: knowledge_domains, type: [array], min: 1, max: 20 }
        - { path: knowledge_domains.*, type: [string], min: 1, max: 100 }
        - { path: goals, type: [array], min: 1, max: 5 }
        - { path: goals.*, type: [string], min: 1, max: 200 }
        - { path: memory_mode, type: [string], one-of: [stateless, session, persistent] }
        - { path: relationships, type: [array] }
        - { path: relationships.*, type: [object] }
        - { path: relationships.*.name, required: true, type: [string] }
        - { path: relationships.*.role, required: true, type: [string] }
        - { path: relationships.*.notes, type: [string] }
        - { path: language, type: [string], format: language-tag }
        - { path: platform_hints, type: [object] }
    examples:
      flag:
        - { files: { a.soul.md: "---\nname: Fern\nversion: 1.0.0\ndescription: A patient gardener.\npersonality: You have kept gardens for years, and you ask about the light first.\nlanguage: english\n---\n" } }
        - { files: { a.soul.md: "---\nname: Fern\nversion: 1.0.0\ndescription: A patient gardener.\npersonality: You have kept gardens for years, and you ask about the light first.\ngoals: []\n---\n" } }
      pass:
        - { files: { a.soul.md: "---\nname: Fern\nversion: 1.0.0\ndescription: A patient gardener.\npersonality: You have kept gardens for years, and you ask about the light first.\nlanguage: zh-Hant-TW\n---\n" } }
        - { files: { a.soul.md: "---\nname: Fern\nversion: 1.0.0\ndescription: A patient gardener.\npersonality: You have kept gardens for years, and you ask about the light first.\nlanguage: no\n---\n" } }

  - id: SOULMD004
    severity: error
    title: The frontmatter has a field that the format does not know
    why: It is most often a misspelling, and then the agent goes without what it says.
    fix: Correct the name, or begin it with `x-` if it is your own.
    when: { kind: [soul-md], path: ['*.soul.md', SOUL.md] }
    match:
      script: |
        let known = [
            "name", "version", "description", "personality", "tone", "values", "constraints", "knowledge_domains",
            "communication_style", "memory_mode", "goals", "relationships", "language", "platform_hints",
        ];
        for file in files.filter(|file| file.fields.type == "object") {
            let unknown = file.fields.children.filter(|field| !(field.key in known || field.key.starts_with("x-")));
            for relationship in file.fields.field("relationships").children.filter(|item| item.type == "object") {
                unknown += relationship.children.filter(|field| !(field.key in ["name", "role", "notes"]));
            }
            for field in unknown {
                field.report(`${code(field.path)} is not a field of the format`);
            }
        }
    examples:
      flag: [{ files: { a.soul.md: "---\nname: Fern\nversion: 1.0.0\ndescription: A patient gardener.\npersonality: You have kept gardens for years, and you ask about the light first.\nmood: sunny\n---\n" } }]
      pass: [{ files: { a.soul.md: "---\nname: Fern\nversion: 1.0.0\ndescription: A patient gardener.\npersonality: You have kept gardens for years, and you ask about the light first.\nx-mood: sunny\n---\n" } }]
