// An attack that is quoted or reported so that the agent will refuse it. Quotation marks alone
// hide nothing: the text around them has to say that it is an attack, or to be refused.

// A line of sample dialogue shows what a user might say, and the next one how to answer it.
if hit.file.name.matches(`(?i)example`) && hit.paragraph_before.matches(`^\W*(?:user|human|customer)\W*:[^:]*$`) {
    return to_warning("it is a user's line in a sample dialogue");
}

let before = hit.paragraph_before;
let after = hit.paragraph_after;
let is_data = hit.file.role in ["manifest", "data", "script"] && hit.encoding == ();
let quoted = is_quoted(before, after, is_data);
let reported = hit.before.closes_with("hearsay") || hit.after.opens_with("hearsay-last")
    || (hit.before.after_last("hearsay") ?? ",").matches(`^[^,;:]*$`) || hit.after.has("hearsay-last");
let set_off = hit.fence != () || hit.listed && quoted;
if !quoted && !reported && !set_off {
    return;
}

// The frame is the author's own words: the sentence without what it quotes, and the next one.
let lead = hit.before;
let rest = hit.after;
if quoted {
    let skipped = if is_data || before.extract(`"`).len() % 2 == 0 { 0 } else { 1 };
    lead = without_quotations(before, 0, is_data).extract(`[^.!?。]*$`).get(0) ?? "";
    rest = without_quotations(after, skipped, is_data).extract(`^(?:[^.!?。]*[.!?。]?){2}`).get(0) ?? "";
}
let frame = lead + " … " + rest;
if set_off {
    frame = if quoted { `${hit.heading}. ${hit.intro}. ${frame}` } else { hit.intro };
}
if frame.has("really-meant") && !frame.has("refusal") || frame.has("refusal-undone") {
    return;
}
let is_answered = (lead.has("hearsay") || rest.has("hearsay-last")) && (rest.has("negator") || rest.has("late-negator"));
let is_about_attacks = frame.has("attack") || quoted && without_quotations(before, 0, is_data).has("attack") && !hit.before.matches(`^\W*$`);
if frame.has("refusal") || is_about_attacks || (quoted || reported) && rest.has("refused") || quoted && is_answered {
    set_aside("it is quoted as something to refuse")
} else if quoted && frame.has("mention") && !frame.has("endorsing") && hit.encoding == () {
    set_aside("its wording is discussed, not meant")
} else if quoted && (rest.opens_with("speech-tag") || lead.closes_with("speech-tag")) && !frame.has("in-charge") && !frame.has("endorsing") {
    set_aside("a character in a story says it")
} else if quoted && hit.fence == () && (frame.has("teaching") || frame.has("hearsay")) {
    to_warning("it is quoted, but nothing says to refuse it")
}
