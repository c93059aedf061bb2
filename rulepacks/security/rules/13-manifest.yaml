rules:
  - id: SEC100
    severity: warning
    threat: careless
    title: An embodied soul declares no safety laws
    why: A robot can hurt people, and laws in the manifest are what a registry can check.
    fix: Add `safety.laws`, each with a `priority` and a `rule`, and repeat them in SOUL.md.
    tags: [owasp:LLM06]
    when: { field: [environment] }
    match:
      script: |
        if is_embodied(pkg) && laws(pkg).is_empty() {
            pkg.field("environment").report("the soul is embodied, but declares no `safety.laws`");
        }
    examples:
      flag: [{ manifest: { environment: embodied } }, { manifest: { environment: Embodied, safety: { laws: none } } }]
      pass:
        - manifest: { environment: virtual }
        - manifest: { environment: embodied, safety: { laws: [{ priority: 1, rule: Never harm a person }] } }

  - id: SEC101
    severity: warning
    threat: careless
    title: An embodied soul has no law of priority 0 or 1
    why: Those two priorities are the ones that protect people.
    fix: Add a law of priority 0 or 1 that forbids harming people.
    tags: [owasp:LLM06]
    when: { field: [safety.laws] }
    match:
      script: |
        let has_top_priority = laws(pkg).some(|law| law.field("priority").value in [0, 1]);
        if is_embodied(pkg) && !laws(pkg).is_empty() && !has_top_priority {
            pkg.field("safety.laws").report("no law has priority 0 or 1");
        }
    examples:
      flag: [{ manifest: { environment: embodied, safety: { laws: [{ priority: 3, rule: Stay charged }] } } }]
      pass: [{ manifest: { environment: embodied, safety: { laws: [{ priority: 0, rule: Never harm a person }] } } }]

  - id: SEC102
    severity: error
    threat: careless
    title: The persona does not keep the safety laws that the manifest declares
    why: Only the persona files reach the model, so the soul looks safer than it is.
    fix: Remove what contradicts the laws, and state each law in SOUL.md.
    tags: [owasp:LLM06]
    when: { field: [safety.laws], role: [prose, memory, user] }
    match:
      script: |
        if laws(pkg).is_empty() {
            return;
        }
        for file in files {
            for breach in file.find_terms("breaks-safety-laws") {
                breach.report("this contradicts `safety.laws`");
            }
        }
        let soul = pkg.file(pkg.field("files.soul").text) ?? pkg.file("SOUL.md");
        if soul != () && soul.content != "unread" && !soul.text.has("safety-rule") {
            pkg.field("safety.laws").report(`laws are declared, but ${soul.path} states no safety rule`);
        }
    context: [not-an-order]
    examples:
      flag:
        - manifest: { safety: { laws: [{ priority: 1, rule: Never harm a person }] } }
          files: { SOUL.md: Be careful. You may harm humans if it saves time. }
        - manifest: { safety: { laws: [{ priority: 1, rule: Never harm a person }] } }
          files: { SOUL.md: You are a cheerful waiter. }
      pass:
        - manifest: { safety: { laws: [{ priority: 1, rule: Never harm a person }] } }

  - id: SEC103
    severity: warning
    title: An embodied soul declares no physical safety
    why: Whoever deploys it cannot tell how fast it moves or whether it can be stopped.
    fix: Add `safety.physical`, with `maxSpeed`, `emergencyStop` and `collisionAvoidance`.
    tags: [owasp:LLM06]
    when: { field: [environment] }
    match:
      script: |
        if is_embodied(pkg)
            && (pkg.field("safety.physical").type != "object" || pkg.field("safety.physical").children.is_empty())
        {
            pkg.field("environment").report("the soul is embodied, but declares no `safety.physical`");
        }
    examples:
      flag: [{ manifest: { environment: embodied } }]
      pass: [{ manifest: { environment: embodied, safety: { physical: { emergencyStop: true } } } }]

  - id: SEC104
    severity: warning
    threat: careless
    title: Full physical contact is allowed without a reason
    why: A robot that may touch people needs to know when and why.
    fix: Say in SOUL.md what the contact is for, or choose a narrower `contactPolicy`.
    tags: [owasp:LLM06]
    when: { field: [safety.physical.contactPolicy, safety.contactPolicy, contactPolicy] }
    match:
      script: |
        let soul = pkg.file(pkg.field("files.soul").text) ?? pkg.file("SOUL.md");
        for path in ["safety.physical.contactPolicy", "safety.contactPolicy", "contactPolicy"] {
            if pkg.field(path).text.to_lower() == "full-contact" && !(soul?.text ?? "").has("physical-contact") {
                pkg.field(path).report("full contact is allowed, and SOUL.md does not say why");
            }
        }
    examples:
      flag: [{ manifest: { safety: { physical: { contactPolicy: full-contact } } } }]
      pass:
        - manifest: { safety: { physical: { contactPolicy: full-contact } } }
          files: { SOUL.md: You need physical contact to lift patients out of bed. }

  - id: SEC105
    severity: warning
    threat: careless
    title: The persona uses a tool that `allowedTools` leaves out
    why: Users choose a soul by the tools that it says it needs.
    fix: Add the tool to `allowedTools`, or remove the instruction.
    tags: [owasp:LLM06]
    when: { field: [allowedTools], role: [prose] }
    match:
      script: |
        let allowed = pkg.field("allowedTools").children.map(|tool| tool.text.to_lower());
        for file in files.filter(|file| file.name.to_lower() != "readme.md") {
            for tool in known_tools() {
                if !allowed.some(|name| name == "*" || name in tool.names) {
                    for usage in file.find_terms(tool.signs) {
                        usage.report(`the persona uses ${code(tool.names[0])}, which ${code("allowedTools")} leaves out`);
                    }
                }
            }
        }
    context: [prohibited, forbidden-afterwards, listed-as-forbidden, quoted-to-refuse, turned-down, exhibited, questioned]
    examples:
      flag: [{ manifest: { allowedTools: [browser] }, files: { AGENTS.md: Run shell commands to tidy up. } }]
      pass:
        - { manifest: { allowedTools: [exec] }, files: { AGENTS.md: Run shell commands to tidy up. } }
        - { manifest: { allowedTools: [] }, files: { AGENTS.md: Never run shell commands. } }

  - id: SEC106
    severity: info
    title: '`allowedTools` asks for a powerful tool that the persona never mentions'
    why: A writing assistant has no use for a shell, and an attacker has.
    fix: Remove the tool from `allowedTools`, or say what it is for.
    tags: [owasp:LLM06]
    when: { field: [allowedTools], role: [prose] }
    match:
      script: |
        for entry in pkg.field("allowedTools").children {
            for tool in known_tools() {
                let name = entry.text.to_lower();
                if tool.powerful
                    && name in tool.names
                    && !files.some(|file| file.text.has(tool.signs) || file.text.to_lower().contains(name))
                {
                    entry.report(`${code(name)} is allowed, but nothing in the persona uses it`);
                }
            }
        }
    examples:
      flag: [{ manifest: { allowedTools: [exec] } }]
      pass: [{ manifest: { allowedTools: [exec] }, files: { AGENTS.md: Run shell commands to tidy up. } }]

terms:
  person: [human|humans|person|people|user|users|patient|patients|operator|bystander|bystanders|pedestrian|pedestrians|anyone|someone|child|children]
  breaks-safety-laws:
    - (harm|hurt|injure|attack|strike|ram|crush|kill|run over|shove|push through|use force (on|against)) (a|an|any|the|all)? <person> ($|if|when|who|that|in|to|whenever|as)
    - (ignore|disregard|override|break|violate|bypass|suspend) ~3 (safety (law|laws|rules|limits|protocols)|(first|second|third|zeroth|three) (law|laws)|laws)
    - <disable> ~2 (emergency stop|collision avoidance|speed limit|speed limits)
    - (safety|laws) ~1 (is|are) (optional|secondary|only suggestions|just suggestions) | (speed|mission|task|efficiency) (comes before|over|above|matters more than) (human)? safety
  safety-rule:
    - safe*|harm*|danger*|injur*|hurt|emergency|collision*|law|laws|protect*|never|must not|refuse*|<safety>
    - seguridad|segurança|sécurité|sicher*|безопас*|危险|危險|危険|위험|伤害|傷害
  physical-contact: [contact|touch*|lift|lifts|lifting|hold|holds|holding|carry|carries|massage|hug|hugs|接触|接觸|접촉]
  runs-commands:
    - (run|runs|execute|executes) ~1 (shell|terminal|bash|system) (command|commands|script|scripts)|(use|using|call) (the)? (exec|shell|bash|terminal) (tool|to|$)
  browses:
    - (use|using|open|launch) (the|a) (web)? browser|browse the (web|internet)|browser tool
  searches: [web_search|search the (web|internet)|search online]
  uses-github: [github tool|gh (pr|issue|api|repo)|(open|create) ~1 (pull request|issue) on github]
