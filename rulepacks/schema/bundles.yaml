# What Soul Spec 0.6 calls a pack: a persona with its skills, tools, hooks, memory and rules.
rules:
  - id: SCHEMA020
    severity: error
    title: '`includes` lists something that is not in the package'
    why: An installer would fail, or the agent would run without a part that it was promised.
    fix: Add the file, or remove the entry.
    when: { field: [includes] }
    match:
      script: |
        if !pkg.whole {
            return;
        }
        for kind in bundled_kinds() {
            let present = bundled(pkg, kind);
            for entry in pkg.field(`includes.${kind.key}`).children.filter(|entry| entry.type == "string") {
                if !(entry.text in present) {
                    let path = kind.usual;
                    path.replace("*", entry.text);
                    entry.report(`${code(entry.text)} is included, but there is no ${path}`);
                }
            }
        }
        if pkg.field("includes.rules").value == true && pkg.file("RULES.md") == () {
            pkg.field("includes.rules").report("rules are included, but there is no RULES.md");
        }
        if pkg.field("includes.memory").value == true && !pkg.files.some(|file| file.role == "memory") {
            pkg.field("includes.memory").report("memory is included, but there is no memory file");
        }
    examples:
      flag:
        - manifest: { specVersion: '0.6', type: pack, includes: { skills: [prune] } }
        - manifest: { specVersion: '0.6', type: pack, includes: { rules: true } }
      pass:
        - manifest: { specVersion: '0.6', type: pack, includes: { hooks: [bootstrap], rules: false } }
          files: { hooks/bootstrap.md: Check the soil. }

  - id: SCHEMA021
    severity: warning
    title: A pack holds something that `includes` leaves out
    why: Users choose a pack by what it says it holds, and a client may load the rest all the same.
    fix: List it in `includes`, and set `type` to "pack". Or remove it.
    when: { field: [type, includes] }
    match:
      script: |
        let includes = pkg.field("includes");
        if pkg.field("type").text != "pack" {
            if includes.children.some(|part| !(part.value in [false, []])) {
                includes.report("`includes` is set, but `type` is not \"pack\"");
            }
            return;
        }
        for kind in bundled_kinds() {
            let listed = includes.field(kind.key).children.map(|entry| entry.text);
            let present = bundled(pkg, kind);
            for name in present.keys().filter(|name| !(name in listed)) {
                present[name].report(`${code("includes." + kind.key)} leaves out ${code(name)}`);
            }
        }
        if includes.field("rules").value != true {
            pkg.file("RULES.md")?.report("`includes.rules` is not true, but there is a RULES.md");
        }
        if includes.field("memory").value != true {
            pkg.files.find(|file| file.role == "memory")?.report("`includes.memory` is not true, but there are memory files");
        }
    examples:
      flag:
        - { manifest: { specVersion: '0.6', type: pack }, files: { hooks/bootstrap.md: Check the soil. } }
        - { manifest: { specVersion: '0.6', type: pack }, files: { MEMORY.md: Likes ferns. } }
        - { manifest: { specVersion: '0.6', includes: { rules: true } }, files: { RULES.md: Be kind. } }
      pass:
        - { manifest: { specVersion: '0.6', type: persona }, files: { RULES.md: Be kind. } }
        - { manifest: { specVersion: '0.6', type: pack, includes: { rules: true } }, files: { RULES.md: Be kind. } }

  - id: SCHEMA022
    severity: warning
    title: A tool's definition is not what MCP expects
    why: A client cannot register the tool, or lets the agent call it wrongly.
    fix: Give it a `name`, a `description` and an `inputSchema` of type `object`.
    when: { field: [type, includes], path: ['tools/*.yaml', 'tools/*.yml'] }
    match:
      field:
        - { path: name, required: true, type: [string], pattern: '^[A-Za-z0-9_.-]{1,128}$' }
        - { path: description, required: true, type: [string] }
        - { path: inputSchema, required: true, type: [object] }
        - { path: inputSchema.type, required: true, type: [string], one-of: [object] }
        - { path: inputSchema.properties, type: [object] }
        - { path: inputSchema.properties.*, type: [object, boolean] }
        - { path: inputSchema.properties.*.type, type: [string, array], one-of: [string, number, integer, boolean, array, object, 'null'] }
        - { path: inputSchema.required, type: [array] }
      script: |
        for file in files {
            for fault in file.syntax_faults {
                fault.report(`${file.path} is not valid YAML: ${fault.detail}`);
            }
            if file.syntax_faults.is_empty() && file.fields.type != "object" {
                file.report(`${file.path} does not define a tool`);
            }
            let properties = file.fields.field("inputSchema.properties").children.map(|property| property.key);
            for name in file.fields.field("inputSchema.required").children.filter(|name| !(name.text in properties)) {
                name.report(`${code(name.text)} is required, but is not among the properties`);
            }
        }
    examples:
      flag:
        - { manifest: { type: pack }, files: { tools/soil.yaml: 'name: soil' } }
        - { manifest: { type: pack }, files: { tools/soil.yaml: 'name: [' } }
        - { manifest: { type: pack }, files: { tools/soil.yaml: '{name: soil, description: Tests soil., inputSchema: {type: object, required: [depth]}}' } }
      pass:
        - manifest: { type: pack }
          files: { tools/soil.yaml: '{name: soil, description: Tests soil., inputSchema: {type: object, properties: {depth: {type: number}}, required: [depth]}}' }

  - id: SCHEMA023
    severity: warning
    title: A hook is empty, or belongs to no lifecycle event
    why: No runtime runs it, or one runs it at a time that the spec does not say.
    fix: Put instructions in hooks/bootstrap.md or hooks/teardown.md, and remove other hooks.
    when: { field: [type, includes], path: ['hooks/*'] }
    match:
      script: |
        for file in files.filter(|file| file.content == "text") {
            if !(file.name in ["bootstrap.md", "teardown.md"]) {
                file.report(`${file.path} is neither bootstrap.md nor teardown.md`);
            } else if file.text.word_count() == 0 {
                file.report(`${file.path} is empty`);
            }
        }
    examples:
      flag:
        - { manifest: { type: pack }, files: { hooks/hourly.md: Check the soil. } }
        - { manifest: { type: pack }, files: { hooks/bootstrap.md: '' } }
      pass: [{ manifest: { type: pack }, files: { hooks/teardown.md: Put the tools away. } }]
