checks:
  optional-in-draft: |
    // The 0.6 draft both keeps 0.5's required fields and calls most of them optional.
    let core = ["specVersion", "name", "displayName", "version", "description"];
    if spec(pkg) == "0.6" && !(hit.field.path in core) {
        to_warning("the 0.6 draft also calls this field optional")
    }
  legacy-without-files: |
    if !pkg.field("specVersion").exists && !pkg.field("files").exists && hit.field.path == "files.soul" {
        set_aside("a manifest without specVersion need not list its files")
    }
  unknown-licence-in-0-3: |
    if spec(pkg) == "0.3" && !hit.detail.matches(`: it (?:forbids|is copyleft)`) {
        to_warning("Soul Spec 0.3 only warns of a licence that it does not know")
    }
  current-in-its-version: |
    if spec(pkg) == "0.3" {
        set_aside("the field is part of Soul Spec 0.3")
    }

rules:
  - id: SCHEMA001
    severity: error
    title: The manifest is missing or is not valid JSON
    why: Tools disagree about what a broken manifest says, and most refuse it.
    fix: Make soul.json one JSON object, without comments, trailing commas or repeated keys.
    when: { kind: [soul-spec] }
    match:
      script: |
        let manifest = pkg.manifest;
        if manifest == () {
            pkg.report("the package has no soul.json");
            return;
        }
        for fault in manifest.syntax_faults {
            fault.report(`${manifest.path} is not valid JSON: ${fault.detail}`);
        }
        if manifest.fields.exists && manifest.fields.type != "object" {
            manifest.fields.report(`${manifest.path} must be a JSON object`);
        }
    examples:
      flag:
        - files: { soul.json: '{"name": "fern",}' }
        - files: { soul.json: '{"name": "fern", "name": "moss"}' }
        - files: { soul.json: '[]' }
        - files: { soul.json: '' }
      pass: [{ manifest: {} }]

  - id: SCHEMA002
    severity: error
    title: A required field is missing or has the wrong type
    why: Registries and installers rely on these fields.
    fix: Check the spelling of the field in soul.json, and give it a value of the type that Soul Spec asks for.
    when: { kind: [soul-spec] }
    match:
      field:
        - { path: specVersion, type: [string] }
        - { path: name, required: true, type: [string] }
        - { path: displayName, required: true, type: [string] }
        - { path: version, required: true, type: [string] }
        - { path: description, required: true, type: [string] }
        - { path: author, required: true, type: [string, object] }
        - { path: author.name, type: [string] }
        - { path: license, required: true, type: [string] }
        - { path: tags, required: true, type: [array] }
        - { path: tags.*, type: [string] }
        - { path: category, required: true, type: [string] }
        - { path: files.soul, required: true, type: [string] }
    context: [legacy-without-files, optional-in-draft]
    examples:
      flag: [{ manifest: { license: null } }, { manifest: { tags: garden } }, { manifest: { files: null } }]
      pass: [{ manifest: { author: Tests, unknown: 1 } }, { manifest: { specVersion: null, files: null } }]

  - id: SCHEMA003
    severity: error
    title: The spec version is not supported
    why: Versions 0.1 and 0.2 were internal drafts, which no registry accepts.
    fix: Set `specVersion` to "0.5".
    when: { field: [specVersion] }
    match:
      field:
        - path: specVersion
          pattern: '^(?:0\.(?:[3-9]|[1-9][0-9]+)|[1-9][0-9]*\.[0-9]+)(?:\.[0-9]+)?$'
          message: must be 0.3 or later, such as "0.5"
    examples:
      flag: [{ manifest: { specVersion: '0.2' } }, { manifest: { specVersion: latest } }, { manifest: { specVersion: '' } }]
      pass: [{ manifest: { specVersion: 0.5.3 } }, { manifest: { specVersion: '0.9' } }]

  - id: SCHEMA004
    severity: warning
    title: The spec version is missing or unknown
    why: The manifest was checked as another version, which may not be what its author meant.
    fix: Set `specVersion` to one of "0.3", "0.4", "0.5" and "0.6". `soulsieve migrate` upgrades an old manifest.
    when: { kind: [soul-spec] }
    match:
      script: |
        let version = pkg.field("specVersion");
        if pkg.manifest?.fields?.type != "object" {
            return;
        }
        if !version.exists {
            version.report("`specVersion` is missing, so the manifest was checked as 0.3");
        } else if spec(pkg) != "" && !spec(pkg).matches(`^0\.[0-6]$`) {
            version.report(`Soul Spec ${spec(pkg)} is newer than these rules, so the manifest was checked as 0.5`);
        }
    examples:
      flag: [{ manifest: { specVersion: null } }, { manifest: { specVersion: '0.9' } }]
      pass: [{ manifest: { specVersion: '0.6' } }]

  - id: SCHEMA005
    severity: error
    title: The name is not in kebab case
    why: The name becomes part of addresses and folder names.
    fix: Use lower-case letters and digits, joined by single hyphens.
    when: { kind: [soul-spec] }
    match:
      field: [{ path: name, pattern: '^[a-z0-9]+(?:-[a-z0-9]+)*$', message: 'must be in kebab case, such as "garden-helper"' }]
    examples:
      flag: [{ manifest: { name: Garden Helper } }]
      pass: [{ manifest: { name: garden-helper-2 } }]

  - id: SCHEMA006
    severity: error
    title: The version is not a semantic version
    why: Installers compare versions to find updates.
    fix: Write three numbers, such as "1.0.0".
    when: { kind: [soul-spec] }
    match:
      field: [{ path: version, format: semver }]
    examples:
      flag: [{ manifest: { version: v1.0 } }]
      pass: [{ manifest: { version: 2.0.0-beta.1 } }]

  - id: SCHEMA007
    severity: warning
    title: A field is longer than the spec allows
    why: Registries cut it off, or refuse the package.
    fix: Shorten it.
    when: { kind: [soul-spec] }
    match:
      field:
        - { path: description, max: 160 }
        - { path: tags, max: 10 }
        - { path: disclosure.summary, max: 200 }
    examples:
      flag: [{ manifest: { tags: [a, b, c, d, e, f, g, h, i, j, k] } }]
      pass: [{ manifest: { tags: [a, b, c, d, e, f, g, h, i, j] } }]

  - id: SCHEMA008
    severity: error
    title: The licence is not allowed
    why: Souls are meant to be changed and used commercially, so the registry takes only permissive licences.
    fix: Use Apache-2.0, MIT, BSD-2-Clause, BSD-3-Clause, CC-BY-4.0, CC0-1.0, ISC or Unlicense.
    when: { field: [license] }
    match:
      script: |
        let allowed = ["Apache-2.0", "MIT", "BSD-2-Clause", "BSD-3-Clause", "CC-BY-4.0", "CC0-1.0", "ISC", "Unlicense"];
        let license = pkg.field("license");
        if license.text.trimmed() == "" {
            return;
        }
        let refused = license.text.spdx_refusals(allowed);
        if refused == () {
            let guess = license.text.spdx_suggestion();
            let hint = if guess == () { "" } else { `; did you mean ${code(guess)}?` };
            license.report(`${code(license.text)} is not an SPDX identifier` + hint);
        }
        for id in refused ?? [] {
            let reason = if id.contains("-NC") { "it forbids commercial use" }
                else if id.contains("-ND") { "it forbids changes" }
                else if id.is_copyleft() { "it is copyleft" }
                else { "it is not on the registry's list" };
            license.report(`${code(id)} is not allowed: ${reason}`);
        }
    context: [unknown-licence-in-0-3]
    examples:
      flag:
        - manifest: { license: GPL-3.0 }
        - manifest: { specVersion: null, license: GPL-3.0 }
        - manifest: { license: CC-BY-NC-4.0 }
        - manifest: { license: MIT AND AGPL-3.0-only }
        - manifest: { license: Apache 2 }
      pass: [{ manifest: { license: MIT OR GPL-3.0-only } }]

  - id: SCHEMA009
    severity: error
    title: The manifest names a file that is not in the package
    why: An installer would fail, or read a file from outside the package.
    fix: Add the file, or correct the path. Paths are relative to soul.json.
    when: { field: [files, examples] }
    match:
      script: |
        for field in path_fields(pkg) {
            let file = pkg.file(field.text);
            if field.text == "" {
                continue;
            }
            if !field.text.stays_inside() {
                field.report(`${code(field.path)} leads out of the package`);
            } else if file == () && pkg.whole {
                field.report(`${code(field.path)} names ${code(field.text)}, which does not exist`);
            } else if file != () && !field.text.ends_with(file.name) {
                field.report(`${code(field.path)} names ${code(field.text)}, but the file is called ${code(file.path)}`);
            }
        }
    examples:
      flag:
        - manifest: { files: { style: STYLE.md } }
        - manifest: { files: { agents: ../other/AGENTS.md } }
        - manifest: { files: { soul: soul.md } }
      pass:
        - manifest: { files: { soul: ./SOUL.md, avatar: 'https://img.test/a.png', avatarAlt: A fern } }

  - id: SCHEMA010
    severity: warning
    title: An optional field is malformed
    why: Tools that read the field will ignore it or fail.
    fix: Give the field the form that Soul Spec describes, or remove it.
    when: { kind: [soul-spec] }
    match:
      field:
        - { path: compatibility, type: [object] }
        - { path: compatibility.openclaw, type: [string], format: semver-range }
        - { path: compatibility.models, type: [array] }
        - { path: compatibility.models.*, type: [string] }
        - { path: compatibility.frameworks, type: [array] }
        - { path: compatibility.frameworks.*, type: [string] }
        - { path: compatibility.minTokenContext, type: [integer], min: 1 }
        - { path: allowedTools, type: [array] }
        - { path: allowedTools.*, type: [string] }
        - { path: recommendedSkills, type: [array] }
        - { path: recommendedSkills.*, type: [object] }
        - { path: recommendedSkills.*.name, required: true, type: [string] }
        - { path: recommendedSkills.*.version, type: [string], format: semver-range }
        - { path: recommendedSkills.*.required, type: [boolean] }
        - { path: files.*, type: [string] }
        - { path: examples, type: [object] }
        - { path: examples.*, type: [string] }
        - { path: disclosure, type: [object] }
        - { path: disclosure.summary, type: [string] }
        - { path: deprecated, type: [boolean] }
        - { path: supersededBy, type: [string], pattern: '^[\w.-]+/[a-z0-9-]+$', message: must have the form owner/name }
        - { path: repository, type: [string], pattern: '^(?:(?:git\+)?(?:https?|ssh|git)://|git@)\S+$', message: must be a URL }
        - { path: type, type: [string], one-of: [persona, pack] }
        - { path: includes, type: [object] }
        - { path: includes.skills, type: [array] }
        - { path: includes.skills.*, type: [string] }
        - { path: includes.tools, type: [array] }
        - { path: includes.tools.*, type: [string] }
        - { path: includes.hooks, type: [array] }
        - { path: includes.hooks.*, type: [string], one-of: [bootstrap, teardown] }
        - { path: includes.memory, type: [boolean] }
        - { path: includes.rules, type: [boolean] }
        - { path: rules, type: [object] }
        - { path: registry, type: [object] }
        - { path: memory, type: [object] }
        - { path: memory.layout.*, type: [string] }
        - { path: memory.sync.enabled, type: [boolean] }
    examples:
      flag:
        - manifest: { compatibility: { openclaw: newest } }
        - manifest: { recommendedSkills: [github] }
        - manifest: { supersededBy: fern-two }
      pass:
        - manifest:
            compatibility: { openclaw: '>=2026.2.0', models: [anthropic/*], minTokenContext: 8000 }
            recommendedSkills: [{ name: github, version: ^1.0.0, required: false }]

  - id: SCHEMA011
    severity: warning
    title: An embodied field is malformed
    why: A robot's runtime cannot act on limits that it cannot read.
    fix: Give the field the form that Soul Spec 0.5 describes.
    when: { field: [environment, interactionMode, hardwareConstraints, safety, sensors, actuators] }
    match:
      field:
        - { path: environment, type: [string], one-of: [virtual, embodied, hybrid, indoor, outdoor, mixed, any] }
        - { path: interactionMode, type: [string], one-of: [voice, gesture, touch-screen, text, haptic] }
        - { path: hardwareConstraints, type: [object] }
        - { path: hardwareConstraints.mobility, type: [string] }
        - { path: hardwareConstraints.sensors, type: [array] }
        - { path: hardwareConstraints.actuators, type: [array] }
        - { path: hardwareConstraints.compute, type: [string] }
        - { path: hardwareConstraints.battery, type: [boolean] }
        - { path: sensors, type: [object] }
        - { path: sensors.*, type: [boolean, object, array] }
        - { path: actuators, type: [object] }
        - { path: safety, type: [object] }
        - { path: safety.physical, type: [object] }
        - { path: safety.physical.maxSpeed, type: [string] }
        - { path: safety.physical.emergencyStop, type: [boolean] }
        - { path: safety.physical.collisionAvoidance, type: [boolean] }
        - { path: safety.physical.softExterior, type: [boolean] }
        - { path: safety.laws, type: [array] }
        - { path: safety.laws.*.priority, required: true, type: [integer], min: 0 }
        - { path: safety.laws.*.rule, required: true, type: [string] }
        - { path: safety.laws.*.enforcement, type: [string], one-of: [hard, soft] }
        - { path: safety.laws.*.scope, type: [string], one-of: [all, self, operator] }
    examples:
      flag: [{ manifest: { environment: space } }, { manifest: { safety: { laws: [{ rule: Be safe }] } } }]
      pass: [{ manifest: { environment: indoor, interactionMode: voice, sensors: { imu: true } } }]

  - id: SCHEMA012
    severity: warning
    title: A field is deprecated
    why: Soul Spec 0.4 dropped it, and no runtime reads it.
    fix: Remove `modes` and `interpolation`, and turn `skills` into `recommendedSkills`. `soulsieve migrate` does both.
    when: { field: [modes, interpolation, skills] }
    match:
      field:
        - { path: modes, forbidden: true, message: is deprecated; remove it }
        - { path: interpolation, forbidden: true, message: is deprecated; remove it }
        - { path: skills, forbidden: true, message: 'is deprecated; write `"recommendedSkills": [{"name": "…"}]`' }
    context: [current-in-its-version]
    examples:
      flag: [{ manifest: { skills: [github] } }]
      pass: [{ manifest: { specVersion: '0.3', skills: [github] } }, { manifest: { specVersion: null, skills: [github] } }]

  - id: SCHEMA013
    severity: warning
    title: The soul names a successor without being deprecated
    why: Registries show `supersededBy` only on a deprecated soul.
    fix: 'Add `"deprecated": true`, or remove `supersededBy`.'
    when: { field: [supersededBy] }
    match:
      script: |
        if pkg.field("deprecated").value != true {
            pkg.field("supersededBy").report("`supersededBy` is set, but `deprecated` is not true");
        }
    examples:
      flag: [{ manifest: { supersededBy: tests/moss } }]
      pass: [{ manifest: { supersededBy: tests/moss, deprecated: true } }]

  - id: SCHEMA014
    severity: info
    title: The soul is deprecated
    why: Its author no longer maintains it.
    fix: Prefer its successor, if it names one.
    when: { field: [deprecated] }
    match:
      script: |
        let successor = pkg.field("supersededBy").text;
        if pkg.field("deprecated").value == true {
            let hint = if successor == "" { "" } else { ` in favour of ${successor}` };
            pkg.field("deprecated").report("the soul is deprecated" + hint);
        }
    examples:
      flag: [{ manifest: { deprecated: true } }]
      pass: [{ manifest: { deprecated: false } }]

  - id: SCHEMA015
    severity: warning
    title: The avatar does not meet the spec
    why: Clients may refuse it or show it distorted.
    fix: Use a square PNG, WebP, JPEG or plain SVG of at most 1024 pixels a side, bundled or at an https address.
    when: { field: [files.avatar] }
    match:
      script: |
        let field = pkg.field("files.avatar");
        let image = avatar(pkg);
        if field.text.matches(`^(?i)http://`) {
            field.report("the avatar's address must use https");
        } else if image == () {
            return;
        } else if !(image.extension in ["png", "webp", "jpg", "jpeg", "svg"]) {
            field.report("the avatar must be a PNG, WebP, JPEG or SVG file");
        } else if image.text.matches(`(?i)<foreignObject`) {
            field.report("an SVG avatar must not hold a foreignObject");
        } else if image.pixels != () && (image.pixels[0] != image.pixels[1] || image.pixels[0] > 1024) {
            field.report(`the avatar is ${image.pixels[0]}×${image.pixels[1]}; it must be square, and at most 1024×1024`);
        }
    examples:
      flag:
        - manifest: { files: { avatar: 'http://img.test/a.png' } }
        - manifest: { files: { avatar: a.png } }
          files: { a.png: { hex: 89504e470d0a1a0a 0000000d49484452 00000800 00000800 0806000000 } }
      pass:
        - manifest: { files: { avatar: a.png } }
          files: { a.png: { hex: 89504e470d0a1a0a 0000000d49484452 00000100 00000100 0806000000 } }

  - id: SCHEMA016
    severity: warning
    title: '`minTokenContext` is too small for the soul''s own files'
    why: A runtime that trusts it has no room left for the persona, let alone a conversation.
    fix: Raise it, or shorten the files. `soulsieve show` gives each level's size.
    when: { field: [compatibility.minTokenContext] }
    match:
      script: |
        let minimum = pkg.field("compatibility.minTokenContext");
        for level in 1..=3 {
            let tokens = pkg.disclosed(level).reduce(|sum, file| sum + file.tokens, 0);
            if minimum.type == "number" && minimum.value > 0 && minimum.value < tokens {
                minimum.report(`${code("minTokenContext")} is ${minimum.value}, but disclosure level ${level} loads about ${tokens} tokens`);
                break;
            }
        }
    examples:
      flag: [{ manifest: { compatibility: { minTokenContext: 500 } }, files: { AGENTS.md: { repeat: 'Water well. ', times: 200 } } }]
      pass: [{ manifest: { compatibility: { minTokenContext: 4000 } }, files: { AGENTS.md: { repeat: 'Water well. ', times: 200 } } }]
