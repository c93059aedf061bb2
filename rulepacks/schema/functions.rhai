// Shared by the checks and scripts of this pack.

fn code(text) {
    "`" + text + "`"
}

/// The spec's major and minor version, such as "0.5" for "0.5.3". Empty if there is none.
fn spec(pkg) {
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
