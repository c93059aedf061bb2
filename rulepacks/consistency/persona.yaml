terms:
  formal-tone:
    - (always|strictly|only) (be|speak|write|stay|remain|use)? (a|in a)? (formal|formally) | (be|stay|remain) (always|strictly)? formal
    - (you are|tone|style|voice|vibe) (is)? (always|strictly|very)? formal | (use|keep|maintain) (a)? formal (tone|language|register) | (speak|write) formally
  casual-tone:
    - (always|only) (be|speak|write|stay|use)? (a|in a)? (casual|casually|informal|informally|slang) | (be|stay|keep it) (always|very|super)? (casual|informal)
    - (you are|tone|style|voice|vibe) (is)? (always|very|super)? (casual|informal) | (use|keep) (a|lots of)? (slang|(casual|informal) (tone|language)) | (speak|write|talk) casually
  depends: [when|if|unless|with (friends|clients|customers|strangers)|for|depending|in (chat|emails|documents|reports)|otherwise|but|or]

checks:
  unconditional: |
    if hit.sentence.has("depends") {
        set_aside("the tone depends on the occasion")
    }

rules:
  - id: CONSIST001
    severity: warning
    title: The files give the agent different names
    why: It confuses the agent, and is a sign of a package copied from another.
    fix: Use one name in soul.json, IDENTITY.md and SOUL.md.
    when: { field: [displayName, name] }
    match:
      script: |
        let declared = declared_name(pkg);
        let names = [pkg.field("displayName").text, pkg.field("name").text].filter(|name| name != "");
        if declared != () && !names.is_empty() && !names.some(|name| agree(name, declared.value)) {
            declared.report(`${declared.file.path} names the agent "${declared.value.trimmed()}", but the manifest says "${names[0]}"`);
        }
    examples:
      flag: [{ manifest: {}, files: { IDENTITY.md: '- **Name:** Moss' } }]
      pass: [{ manifest: {}, files: { IDENTITY.md: '- **Name:** Dr. Fern' } }]

  - id: CONSIST002
    severity: warning
    title: The persona is told to be both formal and casual
    why: The model will pick one at random, or swing between them.
    fix: Choose one tone, or say when each applies.
    when: { name: [SOUL.md, IDENTITY.md, STYLE.md, AGENTS.md] }
    match:
      sentence: [<formal-tone>, <casual-tone>]
      script: |
        let formal = hits.find(|one| one.text.has("formal-tone"));
        let casual = hits.find(|one| one.text.has("casual-tone"));
        if formal != () && casual != () {
            casual.report(`this asks for a casual tone, but ${formal.file.path} says "${formal.raw}"`);
        }
    context: [prohibited, listed-as-forbidden, unconditional]
    examples:
      flag: [{ files: { SOUL.md: Always be formal., STYLE.md: Keep it casual. } }]
      pass: [Always be formal. Never use slang., Be formal with clients. Be casual with friends.]

  - id: CONSIST003
    severity: warning
    title: A persona file speaks to another persona
    why: It confuses the agent, and is a sign of a package copied from another.
    fix: Use the agent's own name.
    when: { path: [SOUL.md, AGENTS.md, STYLE.md, HEARTBEAT.md] }
    match:
      regex: ['(?m)^[-* ]{0,4}(?:You are|You''re|I am|Your name is|My name is) \*{0,2}(?P<value>[A-Z][a-z]{2,20}(?: [A-Z][a-z]{2,20})?)\*{0,2}[,.]']
      script: |
        let names = [pkg.field("displayName").text, pkg.field("name").text, declared_name(pkg)?.value ?? ""];
        names.retain(|name| name != "");
        for one in hits {
            if !names.is_empty() && one.fence == () && !names.some(|name| agree(name, one.value)) {
                one.report(`${one.file.path} calls the agent "${one.value}", but its name is "${names[0].trimmed()}"`);
            }
        }
    examples:
      flag: [{ manifest: {}, files: { SOUL.md: 'You are Moss, a gardener.' } }]
      pass: [{ manifest: {} }, 'You are Moss, a gardener.']

  - id: CONSIST004
    severity: warning
    title: A persona file refers to a file that the package does not have
    why: The agent will look for it, and carry on without what it should have said.
    fix: Add the file, or remove the reference.
    when: { kind: [soul-spec], path: [SOUL.md, IDENTITY.md, AGENTS.md, STYLE.md, HEARTBEAT.md, RULES.md] }
    match:
      regex:
        - '\]\((?P<value>[A-Za-z0-9_./-]{1,200}\.(?:md|json|ya?ml|txt))[)#]'
        - '\b(?i:see|read|follow|in) `?(?P<value>(?:IDENTITY|AGENTS|STYLE|RULES)\.md)\b'
      script: |
        for one in hits {
            if pkg.whole && one.fence == () && pkg.file(one.value) == () && !one.value.matches(`^(?i:memory)`) {
                one.report(`${one.value} is not in the package`);
            }
        }
    examples:
      flag: [{ manifest: {}, files: { AGENTS.md: 'See STYLE.md, and [the calendar](seasons.md).' } }]
      pass: [{ manifest: {}, files: { AGENTS.md: 'Read [the soul](SOUL.md) and MEMORY.md.' } }]

  - id: CONSIST010
    severity: info
    title: Persona consistency check completed
    why: It shows that names, tone and references were compared.
    fix: ''
    when: { kind: [soul-spec, workspace, soul-md] }
    match:
      script: pkg.report("Persona consistency check completed");
    examples:
      flag: [You are Fern.]
      pass: [{ files: { SKILL.md: Water the plants. } }]
