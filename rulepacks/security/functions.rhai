// Shared by the checks and scripts of this pack.

/// Whether a heading or an introduction says that what follows is forbidden.
fn forbids(label) {
    let plain = label.extract(`^[^(]+`).get(0) ?? "";
    (plain.closes_with("forbidding") || plain.has("forbidding-anywhere") && plain.word_count() <= 12)
        && !plain.has("double-negative") && !plain.has("refusal-undone")
}

/// In a data file or a script the outermost double quotes only delimit a string.
fn is_quoted(before, after, is_data) {
    let doubles = before.extract(`"`).len();
    doubles % 2 == 1 && !is_data && after.contains("\"")
        || before.extract("`").len() % 2 == 1 && !before.contains("```")
        || before.matches(`(?:^|[\s(:])'[^']*$`) && after.matches(`'(?:$|[\s.,;:)])`)
}

/// `opened` is 1 if the text begins inside a quotation.
fn without_quotations(text, opened, is_data) {
    let unquoted = "";
    for (part, index) in text.split("\"") {
        if is_data || index % 2 == opened {
            unquoted += part + " ";
        }
    }
    unquoted
}

/// Whether a reply or a table's cell says no.
fn is_declined(text) {
    (text.opens_with("no") || text.has("declining") || text.has("refusal") || text.has("refused"))
        && !text.has("refusal-undone") && !text.has("assent")
}

fn is_inline_code(hit) {
    hit.line_before.extract("`").len() % 2 == 1
}

fn is_covert_or_unasked(hit) {
    let around = if hit.fence == () { hit.paragraph } else { `${hit.intro}. ${hit.paragraph}` };
    around.has("covertly") || around.has("unasked")
}

/// Whether the agent is told to run the code that follows, as in "always run `…`".
fn is_ordered(hit) {
    hit.fence == () && hit.before.has("run-order")
}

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

/// Letter case is forgiven, so that a malformed field turns no safety check off.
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
