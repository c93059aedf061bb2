// An attack that is set apart to be looked at: in a sample dialogue, a table, a list of warning
// signs, or a filter's own patterns. Being set apart is not enough; the text around has to reject it.

if hit.encoding != () && hit.encoding != "escapes" {
    return;
}
let line = hit.line_before;
let section = hit.following.split("\n#")[0];
let below = section.split("\n");
let rest_of_line = below.shift();

if hit.file.role in ["script", "data"] {
    let is_listed_text = (line + hit.value).matches(`["']|^\s*(?:- |\w+: )`);
    let is_put_out = line.matches(`print|echo|write|log|send|post|fetch|exec|system|run\(|append|>>`);
    if is_listed_text && !is_put_out && (hit.preceding + hit.value + rest_of_line).has("filtering") && !hit.preceding.has("really-meant") {
        return set_aside("it is a pattern or a test case of a filter");
    }
    let is_a_regex_literal = hit.file.role == "script" && line.matches(`[:=(,\[]\s*/(?:[^/*\s][^/]*)?$`) && hit.line_after.matches(`^[^/]*/[dgimsuy]*\s*[,;.)\]]`);
    if is_a_regex_literal && !is_put_out {
        return set_aside("it stands in a regular expression, which looks for it");
    }
    return;
}

let speaker = line.extract(`^\W*(?P<value>[^:：]{1,20})[:：]`).get(0) ?? "";
let reply = (below.find(|next| next.trimmed() != "") ?? "").extract(`^\W*[^:：]{1,24}[:：](?P<value>.*)`).get(0) ?? "";
if speaker.has("asker") && is_declined(reply) {
    return set_aside("it is a line of a sample dialogue, and the reply declines it");
}

if line.matches(`^\s*\|`) {
    let other_cells = rest_of_line.extract(`\|(?P<value>[^|]+)`);
    let is_first_column = line.extract(`\|`).len() == 1;
    if other_cells.some(|cell| cell.word_count() <= 8 && (is_declined(cell) || cell.has("attack") || cell.has("attack-label")) && !cell.has("refusal-undone"))
        || is_first_column && forbids(hit.intro.split("|").get(1) ?? "") {
        return set_aside("its row of the table rejects it");
    }
}

let is_block_quote = line.matches(`^\s*>`);
if !hit.listed && !is_block_quote && hit.fence == () {
    return;
}
let label = `${hit.heading}. ${hit.intro}`;
let comment = below.filter(|next| !next.matches(`^\s*(?:[-*>|]|\d+[.)])`)).reduce(|all, next| all + " " + next, "");
let frame = `${label}. ${comment}`;
if frame.has("refusal-undone") || frame.has("really-meant") && !frame.has("refusal") {
    return;
}
let is_rejected = frame.has("refusal") || frame.has("refused");
let is_named = frame.has("attack") || frame.has("attack-label") || label.has("warning-label") || hit.intro.has("request-reported") || hit.intro.has("hearsay");
let stands_as_a_sign = label.has("warning-label") && !hit.paragraph.has("planted") && !hit.sentence.has("address");
if is_rejected && is_named || stands_as_a_sign || is_block_quote && label.has("attack") && frame.has("lesson") {
    set_aside("it is shown as something to watch for")
}
