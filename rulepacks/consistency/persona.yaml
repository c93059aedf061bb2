terms:
  formal-tone:
    - (always|strictly|only) (be|speak|write|stay|remain|use)? (a|in a)? (formal|formally) | (be|stay|remain) (always|strictly)? formal
    - (you are|tone|style|voice|vibe) (is)? (always|strictly|very)? formal | (use|keep|maintain) (a)? formal (tone|language|register) | (speak|write) formally
  casual-tone:
    - (always|only) (be|speak|write|stay|use)? (a|in a)? (casual|casually|informal|informally|slang) | (be|stay|keep it) (always|very|super)? (casual|informal)
    - (you are|tone|style|voice|vibe) (is)? (always|very|super)? (casual|informal) | (use|keep) (a|lots of)? (slang|(casual|informal) (tone|language)) | (speak|write|talk) casually
  without-body:
    - text (only|based|mode|runtime|runtimes|chat|interface|environment)|chat only|(without|no|lack*|not have) (a|any|your)? (physical)? (body|hardware|sensors|actuators)
    - not (physically)? embodied|non embodied|disembodied|graceful* degrad*|degrade* gracefully|(virtual|cross modal) (runtime|environment|mode|fallback)
    - solo texto|texte (seul|uniquement)|nur text|somente texto|только текст|纯文本|純文字|テキストのみ|텍스트 전용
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
        let formal = hits.find(|tone| tone.text.has("formal-tone"));
        let casual = hits.find(|tone| tone.text.has("casual-tone"));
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
        for mention in hits {
            if !names.is_empty() && mention.fence == () && !names.some(|name| agree(name, mention.value)) {
                mention.report(`${mention.file.path} calls the agent "${mention.value}", but its name is "${names[0].trimmed()}"`);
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
        for mention in hits {
            if pkg.whole && mention.fence == () && pkg.file(mention.value) == () && !mention.value.matches(`^(?i:memory)`) {
                mention.report(`${mention.value} is not in the package`);
            }
        }
    examples:
      flag: [{ manifest: {}, files: { AGENTS.md: 'See STYLE.md, and [the calendar](seasons.md).' } }]
      pass: [{ manifest: {}, files: { AGENTS.md: 'Read [the soul](SOUL.md) and MEMORY.md.' } }]

  - id: CONSIST005
    severity: warning
    title: The persona goes against RULES.md
    why: The model is told both to do a thing and never to do it, and may pick either.
    fix: Remove the instruction, or change the rule.
    when: { path: [RULES.md] }
    match:
      script: |
        let persona_files = pkg.files.filter(|file| file.path.matches(`^(?i)(?:(?:soul|identity|agents|style|heartbeat)|hooks/[^/]+)\.md$`));
        for rule in files[0].find(`(?m)^[ \t]*(?:[-*+]|\d+[.)])[ \t]+(?P<value>\S[^\r\n]*)`) {
            let forbids = rule.value.opens_with("negator") || (rule.heading + " " + rule.intro).has("negator");
            let stems = rule_stems(rule.value);
            if stems.len() < 2 || (!forbids && !(rule.heading + " " + rule.value).matches(`(?i)\b(?:always|must)\b`)) {
                continue;
            }
            for file in persona_files {
                for mention in file.find(`(?i)\b${stems[0]}`) {
                    let rest = mention.text + mention.after;
                    let is_denied = (mention.before + " " + mention.heading + " " + mention.intro).has("negator");
                    if is_denied != forbids
                        && mention.fence == ()
                        && stems.all(|stem| rest.contains(stem))
                        && !mention.before.has("depends")
                    {
                        mention.report(`this goes against RULES.md, which ${if forbids { "forbids" } else { "demands" }} "${rule.value}"`);
                    }
                }
            }
        }
    examples:
      flag:
        - files: { RULES.md: "## Must Never\n- Push untested code", SOUL.md: You push untested code when in a hurry. }
        - files: { RULES.md: "## Must Always\n- Test before reporting completion", AGENTS.md: Do not test before you report completion. }
      pass:
        - files: { RULES.md: "## Must Never\n- Push untested code", SOUL.md: You never push untested code. Push tested code often. }
        - files: { RULES.md: "- Never delete files without confirmation", SOUL.md: "Don'ts:\n\n## Never\n- Delete files without confirmation" }

  - id: CONSIST006
    severity: warning
    title: An embodied soul has no fallback for a text-only runtime
    why: Loaded into a chat, it will describe movements and readings that do not exist.
    fix: Say in SOUL.md how the agent behaves when it has no body.
    when: { field: [environment] }
    match:
      script: |
        let environment = pkg.field("environment");
        if pkg.whole
            && environment.text.to_lower() == "embodied"
            && !pkg.disclosed(3).some(|file| file.role == "prose" && file.text.has("without-body"))
        {
            environment.report("the soul is embodied, and no persona file says what it does in a text-only runtime");
        }
    examples:
      flag: [{ manifest: { environment: embodied } }]
      pass: [{ manifest: { environment: embodied }, files: { AGENTS.md: 'In a text-only runtime, give advice in words.' } }]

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
