// Shared by the checks and scripts of this pack.

fn code(text) {
    "`" + text + "`"
}

/// The spec's major and minor version, such as "0.5" for "0.5.3". A manifest without `specVersion`
/// counts as 0.3. The result is empty if the version is malformed.
fn spec(pkg) {
    if !pkg.field("specVersion").exists {
        return "0.3";
    }
    `${pkg.field("specVersion").value}`.extract(`^\d+\.\d+`).get(0) ?? ""
}

/// The manifest's fields that name a file of the package.
fn path_fields(pkg) {
    let fields = pkg.field("files").children + pkg.field("examples").children;
    fields.filter(|field| {
        field.type == "string" && field.path != "files.avatarAlt"
            && !(field.path == "files.avatar" && field.text.matches(`^(?i)https?://`))
    })
}

fn avatar(pkg) {
    pkg.file(pkg.field("files.avatar").text)
}

fn kib(bytes) {
    `${(bytes + 1023) / 1024} KiB`
}

/// The kinds of part that a 0.6 pack lists by name, and where each lies.
fn bundled_kinds() {
    [
        #{ key: "skills", path: `^skills/(?P<value>[^/]+)/(?i:skill\.md)$`, usual: "skills/*/SKILL.md" },
        #{ key: "tools", path: `^tools/(?P<value>[^/]+)\.ya?ml$`, usual: "tools/*.yaml" },
        #{ key: "hooks", path: `^hooks/(?P<value>[^/]+)\.md$`, usual: "hooks/*.md" },
    ]
}

/// The package's files of one of the `bundled_kinds`, by their names in `includes`.
fn bundled(pkg, kind) {
    let found = #{};
    for file in pkg.files {
        for name in file.path.extract(kind.path) {
            found[name] = file;
        }
    }
    found
}

fn skill_manifest(file) {
    file.fenced_fields("skill-manifest")
}

/// Every argument and every piece of prose among an operation's entrypoints.
fn entrypoint_texts(operation) {
    let texts = [];
    for entrypoint in operation.field("entrypoints").children {
        texts += if entrypoint.type == "array" { entrypoint.children } else { [entrypoint] };
    }
    texts
}

/// The paths of the scripts that an entrypoint names, from the top of the package.
fn named_scripts(skill, text) {
    let folder = skill.path.sub_string(0, skill.path.len - skill.name.len);
    let in_scripts = text.extract(`(?:^|[\s"'(\x60])(?:\.[/\\])?(?P<value>(?:\.\.[/\\])*scripts[/\\][\w./\\-]*\.\w+)`);
    let alone = text.extract(`^(?P<value>[\w.][\w./\\-]*\.(?:py|sh|bash|js|mjs|cjs|ts|ps1|rb|pl|bat|cmd))$`);
    let paths = if in_scripts.is_empty() { alone } else { in_scripts };
    paths.map(|path| folder + path)
}
