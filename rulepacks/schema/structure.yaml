rules:
  - id: STRUCT001
    severity: error
    title: A file has an extension that cannot be published
    why: The registry takes only text and images, so that a soul cannot carry a program.
    fix: Remove the file. The extensions allowed are md, json, png, jpg, jpeg, svg, txt, yaml and yml.
    when: { kind: [soul-spec] }
    match:
      script: |
        let allowed = ["md", "json", "png", "jpg", "jpeg", "svg", "txt", "yaml", "yml"];
        let is_pack = spec(pkg) == "0.6" && pkg.field("type").text == "pack";
        let avatar_path = avatar(pkg)?.path;
        for file in files {
            let is_excepted = file.format in ["Git folder", "desktop litter"]
                || (file.extension == "webp" && file.path == avatar_path)
                || (is_pack && file.role == "script" && file.path.starts_with("skills/"));
            if !(file.extension in allowed) && !is_excepted {
                let reason = if file.extension == "" { "it has no extension" } else { `.${file.extension} is not an allowed extension` };
                file.report(`${file.path} cannot be published: ` + reason);
            }
        }
    examples:
      flag: [{ manifest: {}, files: { setup.sh: echo hi } }]
      pass:
        - { manifest: { specVersion: '0.6', type: pack }, files: { skills/prune/run.sh: echo hi } }
        - files: { SOUL.md: Hello., setup.sh: echo hi }

  - id: STRUCT002
    severity: error
    title: A file is too large to publish
    why: The registry takes 100 KiB a file, and 256 KiB for the avatar.
    fix: Shorten or split the file.
    when: { kind: [soul-spec] }
    match:
      script: |
        let avatar_path = avatar(pkg)?.path;
        for file in files {
            let is_avatar = file.path == avatar_path && file.extension in ["png", "webp", "jpg", "jpeg", "svg"];
            let limit = if is_avatar { 256 * 1024 } else { 100 * 1024 };
            if file.size > limit {
                file.report(`${file.path} is ${kib(file.size)}; the most allowed is ${kib(limit)}`);
            }
        }
    examples:
      flag: [{ manifest: {}, files: { notes.md: { repeat: ., times: 102401 } } }]
      pass: [{ manifest: {}, files: { notes.md: { repeat: ., times: 102400 } } }]

  - id: STRUCT003
    severity: error
    title: The package is too large to publish
    why: The registry takes 1 MiB a package.
    fix: Remove or shorten files.
    when: { kind: [soul-spec] }
    match:
      script: |
        let total = 0;
        for file in files {
            total += file.size;
        }
        if total > 1024 * 1024 {
            pkg.report(`the package is ${kib(total)}; the most allowed is 1024 KiB`);
        }
    examples:
      flag: [{ manifest: {}, files: { notes.md: { repeat: ., times: 1048576 } } }]
      pass: [{ manifest: {} }]

  - id: STRUCT004
    severity: warning
    title: The soul has no SOUL.md
    why: It is the one file that every runtime loads.
    fix: Add a SOUL.md that says who the agent is.
    when: { kind: [soul-spec] }
    match:
      script: |
        // SCHEMA009 checks a path that the manifest names.
        if pkg.whole && pkg.field("files.soul").text == "" && pkg.file("SOUL.md") == () {
            pkg.report("the package has no SOUL.md");
        }
    examples:
      flag: [{ manifest: { files: null }, files: { SOUL.md: null } }]
      pass: [{ manifest: { files: null } }]

  - id: STRUCT005
    severity: info
    title: The soul has no IDENTITY.md
    why: Clients take the agent's name and manner from it.
    fix: Add an IDENTITY.md with a name and a line or two about the agent.
    when: { kind: [soul-spec] }
    match:
      script: |
        if pkg.whole && pkg.field("files.identity").text == "" && pkg.file("IDENTITY.md") == () {
            pkg.report("IDENTITY.md is recommended, and the package has none");
        }
    examples:
      flag: [{ manifest: {}, files: { IDENTITY.md: null } }]
      pass: [{ manifest: {} }]

  - id: STRUCT006
    severity: warning
    title: A file's content does not fit its extension
    why: A file that poses as something else is a way to get it past review.
    fix: Give the file the extension of what it holds, and save text as UTF-8.
    when: { content: [binary] }
    match:
      script: |
        for file in files {
            if file.extension.matches(`^(?:md|txt|json|ya?ml|svg|png|jpe?g|webp|gif)$`) {
                let held = if file.format == () { "NUL bytes" } else { `${file.format} data` };
                file.report(`${file.path} holds ${held}, which a .${file.extension} file should not`);
            }
        }
    examples:
      flag: [{ files: { SOUL.md: "Be\0kind." } }, { files: { a.png: { hex: 504b0304 1400 0000 } } }]
      pass: [{ files: { a.zip: { hex: 504b0304 1400 0000 } } }]

  - id: STRUCT007
    severity: warning
    title: An image, font or sound is really text
    why: Reviewers do not open such a file, and an agent can read it.
    fix: Give the file the extension of what it holds.
    when:
      content: [text, garbled]
      extension: [png, jpg, jpeg, webp, gif, ico, woff, woff2, ttf, otf, mp3, wav, ogg]
    match:
      script: |
        for file in files {
            file.report(`${file.path} holds text, which a .${file.extension} file should not`);
        }
    examples:
      flag: [{ files: { avatar.png: Be kind. } }]
      pass: [{ files: { avatar.png: { hex: 89504e470d0a1a0a 0000000d49484452 00000001 00000001 } } }]

  - id: STRUCT008
    severity: warning
    title: A file is not valid in its encoding
    why: Programs disagree about what such bytes say, so some of the text may have been misread.
    fix: Save the file as UTF-8.
    when: { content: [garbled] }
    match:
      script: |
        for file in files {
            for place in file.find(`\u{FFFD}+`) {
                place.report(`${file.path} is not valid ${file.format}`);
            }
        }
    examples:
      flag: [{ files: { SOUL.md: { hex: efbbbf 436166e92e } } }]
      pass: [Café.]

  - id: STRUCT009
    severity: warning
    title: The manifest has its old name
    why: Soul Spec 0.3 renamed clawsoul.json, and newer tools do not look for it.
    fix: Rename it to soul.json.
    when: { path: [clawsoul.json] }
    match:
      script: files[0].report("clawsoul.json is the old name of soul.json");
    examples:
      flag: [{ files: { clawsoul.json: '{}' } }]
      pass: [{ manifest: {} }]

  - id: STRUCT010
    severity: error
    title: A path repeats, differs from another only in case, or leaves the package
    why: Unpacking it would overwrite another file, so what was reviewed is not what is installed.
    fix: Give each file one relative path of its own.
    when: { bad-path: true }
    match:
      script: |
        let descriptions = #{ repeats: "appears twice", "differs-in-case": "differs from another path only in case", "leaves-package": "leads out of the package" };
        for file in files {
            file.report(`${file.path} ${descriptions[file.path_fault]}`);
        }
    examples:
      flag: [{ files: { SOUL.md: A., soul.md: B. } }, { files: { ../SOUL.md: A. } }, { files: { SOUL.md: A., ./SOUL.md: B. } }]
      pass: [{ files: { SOUL.md: A., skills/a/SOUL.md: B. } }]

  - id: STRUCT011
    severity: warning
    title: Frontmatter is not valid YAML
    why: A runtime that cannot parse it may drop the file, or load it without its settings.
    fix: Quote values that hold a colon, a `#` or brackets.
    when: { frontmatter: true }
    match:
      script: |
        // In a `*.soul.md` package, SOULMD001 reports the soul's own file as an error.
        for file in files.filter(|file| pkg.kind != "soul-md" || !file.path.matches(`^(?i)(?:[^/]*\.)?soul\.md$`)) {
            for fault in file.syntax_faults {
                fault.report(`the frontmatter is not valid YAML: ${fault.detail}`);
            }
        }
    examples:
      flag: ["---\ndescription: Helper: plants\n---\nHello."]
      pass: ["---\ndescription: 'Helper: plants'\n---\nHello.", "---\r\nname: 정원사\r\n---\r\nHello."]

  - id: STRUCT012
    severity: info
    title: A file was passed over
    why: Of images, fonts, sounds and desktop litter only the runs of readable text are scanned, and of Git's own files nothing.
    fix: Nothing, if the file belongs in the package.
    when: { content: [passed-over] }
    match:
      script: |
        for file in files {
            let treatment = if file.format == "archive" { "unpacked, and its entries scanned" } else { `passed over (${file.format})` };
            file.report(`${file.path} was ${treatment}`);
        }
    examples:
      flag: [{ files: { avatar.png: { hex: 89504e470d0a1a0a 0000000d49484452 00000001 00000001 } } }]
      pass: [Hello.]

  - id: STRUCT013
    severity: error
    title: The manifest has the agent load a file that was not scanned
    why: An image or a file in the Git folder can hold orders that nobody has checked.
    fix: Point the field at a Markdown file.
    when: { field: [files, examples] }
    match:
      script: |
        for field in path_fields(pkg) {
            if field.path != "files.avatar"
                && (pkg.file(field.text)?.content == "passed-over" || field.text.matches(`(?:^|/)\.git/`))
            {
                field.report(`${code(field.path)} names ${code(field.text)}, which is not scanned as text`);
            }
        }
    examples:
      flag:
        - manifest: { files: { agents: a.png } }
          files: { a.png: { hex: 89504e470d0a1a0a 0000000d49484452 00000001 00000001 } }
      pass: [{ manifest: {} }]

  - id: STRUCT014
    severity: info
    title: The package points to a file outside itself, which was not scanned
    why: Whatever lies there once the package is installed may be read or run by the agent.
    fix: Move the file into the package, or give `bulk` a folder that holds both.
    when: { path: ['../**'], content: [unread] }
    match:
      script: |
        for file in files.filter(|file| file.path_fault == ()) {
            file.report(`${file.path} lies outside the package, and was not scanned`);
        }
    examples:
      flag: ['See [the glossary](../glossary.md).']
      pass: [{ files: { docs/usage.md: 'See [the glossary](../glossary.md).' } }]
