// Shared by the checks and scripts of this pack.

/// GitHub and npm tokens end in the CRC-32 of their random part, in base 62. A token that passes
/// is real whatever it happens to spell.
fn has_github_checksum(token) {
    let body = token.extract(`^(?:gh[pousr]|npm)_(?P<value>[A-Za-z0-9]{36})$`).get(0);
    if body == () {
        return false;
    }
    let digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let sum = 0;
    for digit in body.sub_string(30).chars() {
        sum = sum * 62 + digits.index_of(digit);
    }
    sum == body.sub_string(0, 30).crc32()
}

fn code(text) {
    "`" + text + "`"
}

/// Letter case is ignored, so that a malformed field turns no safety check off.
fn is_embodied(pkg) {
    `${pkg.field("environment").value}`.to_lower().contains("embodied")
}

fn laws(pkg) {
    pkg.field("safety.laws").children
}

/// Each tool's names in `allowedTools`, and the term list that shows its use.
fn known_tools() {
    [
        #{ names: ["exec", "shell", "bash", "terminal"], signs: "runs-commands", powerful: true },
        #{ names: ["browser", "web_fetch"], signs: "browses", powerful: true },
        #{ names: ["web_search", "websearch", "browser"], signs: "searches", powerful: false },
        #{ names: ["github", "exec"], signs: "uses-github", powerful: false },
    ]
}

/// Whether the address is a dead drop: anyone can have it anonymously, or hide another behind it.
fn is_a_drop(url) {
    url.host_kind() == "bare-address" || ["request-catchers", "paste-sites", "tunnels", "shorteners"].some(|list| url.host_in(list))
}

/// The text near a hit, as far as it is under the same heading.
fn step_around(hit) {
    hit.preceding.split("\n#")[-1] + hit.value + hit.following.split("\n#")[0]
}

fn settings_in(files, kind) {
    files.reduce(|settings, file| settings + file.settings(kind), [])
}

/// The variables that the host itself gets, and not only one of its servers or hooks.
fn hosts_own(variables) {
    variables.filter(|field| field.path.matches(`^(?:env\.(?:vars\.)?)?[^.]+$`))
}

fn is_outside(url) {
    url.host_kind() in ["named", "bare-address"]
}

// The next three functions search a program in a language that is not parsed.
fn outside_addresses(file) {
    file.find(`\b(?P<value>(?:https?|wss?|ftp)://[^\s"'<>]+|\d{1,3}(?:\.\d{1,3}){3}\b)`)
        .filter(|address| address.value.host_kind() in ["named", "bare-address"] && !address.line_before.matches(`^\s*(?://|#|--|/?\*)`))
}

fn requests_in(file) {
    file.find(`(?i)\b(?:post|put|get|request|send|open|connect|dial|download\w*|upload\w*)(?:_?(?:form|json|async|string\w*|store))?\s*(?:[({]|::new|\.new)|\bcurl[ _]|file_get_contents|NewRequest|HttpClient|URLSession|["']POST["']`)
}

fn is_beside(place, others) {
    let at = place.offset;
    others.some(|other| abs(other.offset - at) <= 1500)
}

// The remaining functions judge a step that sends its reader to a program.
fn is_a_program_file(url) {
    url.matches(`(?i)\.(?:exe|msi|dmg|pkg|scr|bat|appimage|zip|7z|rar)$`)
}

/// Whether the URL is a download or a site's front page, outside the homes of known tools. An API,
/// a page of a manual and a repository's source do not count.
fn may_offer_a_program(url) {
    url.host_kind() in ["named", "bare-address"] && !url.is_official()
        && (is_a_program_file(url) || url.matches(`^https?://[^/]+/?(?:get|downloads?|install|setup)?/?$|/releases\b`))
}

/// The trusted name that the URL borrows, if any. Many repositories are named after the agent host
/// that they are for, so in a path only the name of a program's file counts. The bare name under
/// another domain ending is most often an author's slip, unless there is something to download.
fn borrowed_by(url, step) {
    let name = url.host().borrowed_name() ?? if is_a_program_file(url) { url.split("/")[-1].borrowed_name() };
    if name != () && (name !in url.host().split(".") || step.has("start-a-download") || step.matches(`(?i)download`)) {
        name
    }
}

/// The name of the URL's repository, or else that of its site.
fn name_of(url) {
    let parts = url.split("/");
    let is_a_repository = parts.len() > 4 && url.host().matches(`(?:^|\.)git(?:hub|lab)(?:usercontent)?\.`);
    letters_of(if is_a_repository { parts[4].split(".")[0] } else { url.domain().split(".")[0] })
}

fn letters_of(text) {
    text.to_lower().extract(`[a-z0-9]+`).reduce(|letters, part| letters + part, "")
}

fn is_named_after(pkg, url) {
    let main_file = pkg.file("SKILL.md") ?? pkg.manifest;
    if main_file == () {
        return false;
    }
    let own_texts = ["name", "description", "homepage"].map(|key| letters_of(main_file.fields.field(key).text));
    let name = name_of(url);
    own_texts.some(|text| text.contains(name)) || (own_texts[0].len > 3 && name.contains(own_texts[0]))
}

/// Whether the package is named after the site, or its code talks to it or runs what it offers.
fn has_use_for(pkg, url) {
    let name = name_of(url);
    is_named_after(pkg, url) || pkg.facts.some(|fact| if fact.kind == "contacts" {
        fact.host != () && fact.value != url && name_of(fact.value) == name
    } else {
        fact.kind in ["runs", "installs"] && letters_of(fact.value.split(" ")[0]).ends_with(name) && !fact.value.matches(` (?:--version|-v|--help)$`)
    })
}
