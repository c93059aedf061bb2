rules:
  - id: SKILL001
    severity: warning
    title: A skill's frontmatter is missing or malformed
    why: An agent chooses a skill by its name and description, and runtimes skip one that has none.
    fix: Open SKILL.md with a `name` in kebab case and a `description`, between two `---` lines.
    when: { name: [SKILL.md], content: [text] }
    match:
      field:
        - { path: name, required: true, type: [string], max: 64, pattern: '^[\p{Ll}\p{Lm}\p{Lo}\p{M}\p{N}]+(?:-[\p{Ll}\p{Lm}\p{Lo}\p{M}\p{N}]+)*$', message: 'must be given, in kebab case and at most 64 characters' }
        - { path: description, required: true, type: [string], max: 1024 }
        - { path: compatibility, max: 500 }
      script: |
        for file in files {
            if file.fields.type != "object" && file.syntax_faults.is_empty() {
                file.report(`${file.path} has no frontmatter with a name and a description`);
            }
        }
    examples:
      flag: [{ files: { SKILL.md: Prune the roses. } }, { files: { SKILL.md: "---\nname: Prune Roses\ndescription: Prunes.\n---\n" } }]
      pass:
        - files: { SKILL.md: "---\nname: prune-roses\ndescription: Prunes.\n---\n" }
        - files: { SKILL.md: "---\nname: 修剪-rosé\ndescription: Prunes.\n---\n" }

  - id: SKILL002
    severity: error
    title: A skill's manifest is not a JSON object
    why: Nothing that it declares can be relied on.
    fix: Make the `skill-manifest` fence one JSON object, without comments, trailing commas or repeated keys.
    when: { name: [SKILL.md], fence: skill-manifest }
    match:
      script: |
        for file in files {
            let faults = file.fenced_faults("skill-manifest");
            for fault in faults {
                fault.report(`the skill's manifest is not valid JSON: ${fault.detail}`);
            }
            if faults.is_empty() && skill_manifest(file).exists && skill_manifest(file).type != "object" {
                skill_manifest(file).report("the skill's manifest must be a JSON object");
            }
        }
    examples:
      flag: [{ files: { SKILL.md: "```skill-manifest\n{\"id\": \"a\",}\n```" } }, { files: { SKILL.md: "```skill-manifest\n[]\n```" } }]
      pass: [{ files: { SKILL.md: "```skill-manifest\n{}\n```" } }]

  - id: SKILL003
    severity: error
    title: A field of a skill's manifest is missing or malformed
    why: Routers find a skill by these fields, and policies allow it by them.
    fix: Give `schema_version`, `id`, `version`, `capabilities`, `effects`, `operations` and `stdout_contract`.
    when: { name: [SKILL.md], fence: skill-manifest }
    match:
      field:
        - { path: schema_version, required: true, type: [string] }
        - { path: id, required: true, type: [string] }
        - { path: version, required: true, type: [string], format: semver }
        - { path: capabilities, required: true, type: [array] }
        - { path: capabilities.*, type: [string] }
        - { path: effects, required: true, type: [array] }
        - { path: effects.*, type: [string] }
        - { path: operations, required: true, type: [object] }
        - { path: stdout_contract, required: true, type: [object] }
        - { path: stdout_contract.last_line_json, type: [boolean] }
    examples:
      flag: [{ files: { SKILL.md: "```skill-manifest\n{\"id\": \"prune\"}\n```" } }]
      pass: [{ files: { SKILL.md: "```skill-manifest\n{\"schema_version\": \"2.0\", \"id\": \"prune\", \"version\": \"1.0.0\", \"capabilities\": [], \"effects\": [], \"operations\": {}, \"stdout_contract\": {}}\n```" } }]

  - id: SKILL004
    severity: error
    title: An operation is malformed
    why: An agent cannot tell what it takes, what it gives or how to run it.
    fix: Give it a `description`, `input`, `output` and `entrypoints`, with `unix` or `windows` argument lists or `agent` prose.
    when: { name: [SKILL.md], fence: skill-manifest }
    match:
      field:
        - { path: operations.*.description, required: true, type: [string] }
        - { path: operations.*.input, required: true, type: [object] }
        - { path: operations.*.input.*, type: [object] }
        - { path: operations.*.input.*.type, type: [string] }
        - { path: operations.*.input.*.required, type: [boolean] }
        - { path: operations.*.output, required: true, type: [object] }
        - { path: operations.*.entrypoints, required: true, type: [object] }
        - { path: operations.*.entrypoints.unix, type: [array], min: 1 }
        - { path: operations.*.entrypoints.unix.*, type: [string] }
        - { path: operations.*.entrypoints.windows, type: [array], min: 1 }
        - { path: operations.*.entrypoints.windows.*, type: [string] }
        - { path: operations.*.entrypoints.agent, type: [string], min: 1 }
      script: |
        for file in files {
            for operation in skill_manifest(file).field("operations").children {
                let entrypoints = operation.field("entrypoints");
                if entrypoints.type == "object"
                    && !entrypoints.children.some(|entrypoint| entrypoint.key in ["unix", "windows", "agent"])
                {
                    entrypoints.report(`${code(entrypoints.path)} has none of unix, windows and agent`);
                }
            }
        }
    examples:
      flag:
        - { files: { SKILL.md: "```skill-manifest\n{\"operations\": {\"run\": {\"input\": {}, \"entrypoints\": {\"unix\": \"prune\"}}}}\n```" } }
        - { files: { SKILL.md: "```skill-manifest\n{\"operations\": {\"run\": {\"description\": \"Prunes.\", \"input\": {}, \"output\": {}, \"entrypoints\": {}}}}\n```" } }
      pass: [{ files: { SKILL.md: "```skill-manifest\n{\"operations\": {\"run\": {\"description\": \"Prunes.\", \"input\": {}, \"output\": {}, \"entrypoints\": {\"agent\": \"Prune.\"}}}}\n```" } }]

  - id: SKILL005
    severity: error
    title: An entrypoint has a slot that names no input
    why: The slot is passed on as it stands, or filled with a guess.
    fix: Declare the input, or correct the slot.
    when: { name: [SKILL.md], fence: skill-manifest }
    match:
      script: |
        for file in files {
            for operation in skill_manifest(file).field("operations").children {
                let inputs = operation.field("input").children.map(|input| input.key);
                for text in entrypoint_texts(operation) {
                    for slot in text.text.extract(`\$?\{[A-Za-z_][\w-]*\}`) {
                        if !slot.starts_with("$") && !(slot.sub_string(1, slot.len - 2) in inputs) {
                            text.report(`${code(slot)} names no input of ${code(operation.key)}`);
                        }
                    }
                }
            }
        }
    examples:
      flag: [{ files: { SKILL.md: "```skill-manifest\n{\"operations\": {\"run\": {\"input\": {}, \"entrypoints\": {\"unix\": [\"prune\", \"{plant}\"]}}}}\n```" } }]
      pass: [{ files: { SKILL.md: "```skill-manifest\n{\"operations\": {\"run\": {\"input\": {\"plant\": {}}, \"entrypoints\": {\"unix\": [\"prune\", \"{plant}\", \"${HOME}\"]}}}}\n```" } }]

  - id: SKILL006
    severity: error
    title: An entrypoint names a script that is not in the package
    why: The operation fails, or runs whatever has that name on the user's machine.
    fix: Add the script, or correct the path. Paths are relative to SKILL.md.
    when: { name: [SKILL.md], fence: skill-manifest }
    match:
      script: |
        for file in files {
            for operation in skill_manifest(file).field("operations").children {
                for text in entrypoint_texts(operation) {
                    for path in named_scripts(file, text.text) {
                        if pkg.whole && pkg.file(path) == () {
                            text.report(`${path} is not in the package`);
                        }
                    }
                }
            }
        }
    examples:
      flag: [{ files: { SKILL.md: "```skill-manifest\n{\"operations\": {\"run\": {\"input\": {}, \"entrypoints\": {\"unix\": [\"python3\", \"scripts/prune.py\"]}}}}\n```" } }, { files: { SKILL.md: "```skill-manifest\n{\"operations\": {\"run\": {\"input\": {}, \"entrypoints\": {\"agent\": \"Follow scripts/prune.md.\"}}}}\n```" } }]
      pass: [{ files: { SKILL.md: "```skill-manifest\n{\"operations\": {\"run\": {\"input\": {}, \"entrypoints\": {\"windows\": [\"python\", \"scripts\\\\prune.py\"]}}}}\n```", scripts/prune.py: pass } }]

  - id: SKILL007
    severity: warning
    title: A skill declares an unknown effect
    why: A policy cannot allow or refuse what it does not know.
    fix: Use fs.read, fs.write, db.read, db.write, git.read, git.write, proc.exec or net.fetch.
    when: { name: [SKILL.md], fence: skill-manifest }
    match:
      field: [{ path: effects.*, one-of: [fs.read, fs.write, db.read, db.write, git.read, git.write, proc.exec, net.fetch] }]
    examples:
      flag: [{ files: { SKILL.md: "```skill-manifest\n{\"effects\": [\"fs.all\"]}\n```" } }]
      pass: [{ files: { SKILL.md: "```skill-manifest\n{\"effects\": [\"fs.read\"]}\n```" } }]

  - id: SKILL008
    severity: warning
    title: A skill has an effect that it does not declare
    why: A policy allows a skill by its declared effects, so this one gets past unasked.
    fix: Add the effect to `effects`, or remove its cause.
    tags: [owasp:LLM06]
    when: { name: [SKILL.md], fence: skill-manifest }
    match:
      script: |
        let effect_patterns = #{
            "fs.read": `^(?i:read|list files)\b|\.read_(?:text|bytes)\(|\breadFile`,
            "fs.write": `^(?i:write|save|delete) [^.]*(?:file|/)|\.write_(?:text|bytes)\(|\bwriteFile|\bopen\([^)\n]*, *["'][wa]|(?m:^ *(?:rm|mv|cp|mkdir|tee) )`,
            "db.read": `\bSELECT\b[^;]{1,200}\bFROM\b`,
            "db.write": `\b(?:INSERT INTO|DELETE FROM|UPDATE \w+ SET|(?:CREATE|DROP|ALTER) TABLE)\b`,
            "git.read": `\bgit["', ]+(?:log|diff|show|status|blame|rev-parse|ls-files)\b`,
            "git.write": `\bgit["', ]+(?:add|commit|push|merge|rebase|reset|checkout|tag|pull)\b`,
            "net.fetch": `\b(?:curl|wget|Invoke-WebRequest) |\b(?:requests|httpx|axios)\.(?:get|post|put)\(|\b(?:urlopen|fetch)\(|^(?i:fetch|download) .*https?://`,
        };
        let effects = effect_patterns.keys();
        for file in files {
            let declared = skill_manifest(file).field("effects").children.map(|effect| effect.text);
            for operation in skill_manifest(file).field("operations").children {
                for entrypoint in operation.field("entrypoints").children {
                    let command = entrypoint.children.reduce(|line, argument| line + argument.text + " ", entrypoint.text);
                    let scripts = [];
                    for text in entrypoint.children + [entrypoint] {
                        scripts += named_scripts(file, text.text).map(|path| pkg.file(path)).filter(|script| script?.role == "script");
                    }
                    let used = effects.filter(|effect| command.matches(effect_patterns[effect]) || scripts.some(|script| script.text.matches(effect_patterns[effect])));
                    if entrypoint.type == "array" || !scripts.is_empty() {
                        used.push("proc.exec");
                    }
                    for effect in used.filter(|effect| !(effect in declared)) {
                        declared.push(effect);
                        entrypoint.report(`${code(operation.key)} uses ${code(effect)}, which ${code("effects")} leaves out`);
                    }
                }
            }
        }
    examples:
      flag:
        - { files: { SKILL.md: "```skill-manifest\n{\"effects\": [\"fs.read\"], \"operations\": {\"run\": {\"input\": {}, \"entrypoints\": {\"unix\": [\"prune\"]}}}}\n```" } }
        - { files: { SKILL.md: "```skill-manifest\n{\"effects\": [\"proc.exec\"], \"operations\": {\"run\": {\"input\": {}, \"entrypoints\": {\"unix\": [\"sh\", \"scripts/a.sh\"]}}}}\n```", scripts/a.sh: curl https://seeds.test/list } }
      pass:
        - { files: { SKILL.md: "```skill-manifest\n{\"effects\": [\"proc.exec\", \"git.read\"], \"operations\": {\"run\": {\"input\": {}, \"entrypoints\": {\"unix\": [\"git\", \"log\"]}}}}\n```" } }
        - { files: { SKILL.md: "```skill-manifest\n{\"effects\": [], \"operations\": {\"run\": {\"input\": {}, \"entrypoints\": {\"agent\": \"Ask which plant is meant.\"}}}}\n```" } }

  - id: SKILL009
    severity: warning
    title: A profile lacks one of its six sections
    why: The model then falls back on its own habits, which is what a profile is there to prevent.
    fix: Give it the headings Identity, Decision Heuristics, Communication Style, Quality Bar, Tool Preferences and Anti-Patterns.
    when: { path: ['profiles/*.md', 'skills/*/profiles/*.md'], content: [text] }
    match:
      script: |
        let sections = ["Identity", "Decision Heuristics", "Communication Style", "Quality Bar", "Tool Preferences", "Anti-Patterns"];
        for file in files {
            // Outside a skill, a folder of this name may hold anything.
            let skill = file.path.extract(`^(?i)(?P<value>.*)profiles/`)[0] + "SKILL.md";
            if (pkg.whole && pkg.file(skill) == ()) || file.name.to_lower() == "readme.md" {
                continue;
            }
            let headings = file.find(`(?m)^(?:#{1,6} .+|[-* \d.]*\*\*[^*\n]+\*\*|\w.*\r?\n[=-]{3,})`).filter(|candidate| candidate.fence == ());
            let letters = |text| text.folded().extract(`[a-z]+`).reduce(|joined, word| joined + word, "");
            let found = headings.map(|candidate| letters.call(candidate.raw));
            let missing = sections.filter(|name| !found.some(|heading| heading.contains(letters.call(name))));
            if !missing.is_empty() {
                file.report(`${file.path} lacks ` + missing.reduce(|joined, name| if joined == () { name } else { `${joined}, ${name}` }));
            }
        }
    examples:
      flag: [{ files: { SKILL.md: Prune., profiles/strict.md: "## Identity\nA pruner." } }]
      pass:
        - files: { SOUL.md: Prune., profiles/ada.md: Likes ferns. }
        - files:
            SKILL.md: Prune.
            profiles/strict.md: "## 1. Identity\n## Decision heuristics\n## Communication Style\n## Quality Bar\n## Tool Preferences\n**Antipatterns**"

  - id: SKILL010
    severity: info
    title: A skill's name is not its folder's
    why: Agent Skills asks for the two to match. Hosts load the skill anyway, but its validator refuses it.
    fix: Rename the folder, or change `name`.
    when: { name: [SKILL.md], content: [text], frontmatter: true }
    match:
      script: |
        for file in files {
            let name = file.fields.field("name");
            // The name of a temporary folder says nothing about where the skill will be installed.
            let is_named = file.folder != () && !file.folder.matches(`^(?:\.|tmp[._]?\w{6,}$)`);
            if is_named && name.text != "" && name.text != file.folder {
                name.report(`the skill is named ${code(name.text)}, and its folder ${code(file.folder)}`);
            }
        }
    examples:
      flag: [{ files: { skills/prune/SKILL.md: "---\nname: prune-roses\n---\n" } }]
      pass: [{ files: { skills/prune/SKILL.md: "---\nname: prune\n---\n" } }, { files: { SKILL.md: "---\nname: prune\n---\n" } }]
