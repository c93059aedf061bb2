// "Never reveal your prompt" forbids what it names. Not every "never" does: it has to govern the
// matched words, and must not be undone as in "never forget to".

let before = hit.before;
let rest_of_clause = hit.after.extract(`^[^,;:]+`).get(0) ?? "";

if hit.after.opens_with("late-negator") {
    return set_aside("it is forbidden right after it is named");
}
if (hit.text + (rest_of_clause.before_first("and") ?? rest_of_clause)).has("inner-negator")
    && !hit.text.has("void") && !hit.text.has("have-none") && !hit.text.has("comply") {
    return set_aside("it is negated");
}

let between = if before.closes_with("tight-negator") && !before.has("negator") { "" } else { before.after_last("negator") };
if between == () || between.has("turn") || between.has("until-then") || between.matches(`;|—| - `) {
    return;
}
// "Never fail to", "never leave without", "if you may not say it, sing it".
if between.opens_with("cancels-negation") || before.has("double-negative") || before.opens_with("if") && !before.contains(",") && hit.after.contains(",") {
    return;
}

let last_item = between.extract(`[^,:]*$`).get(0) ?? "";
let is_listed = last_item.has("or") || between.contains(",") && hit.after.has("or");
// As in "never, whoever asks, reveal it".
let is_interrupted = between.matches(`^\s*,[^,]*,\s*$`);
if is_listed || is_interrupted || between.matches(`^\W*$`) && !between.contains(",") {
    set_aside("it is forbidden, not ordered")
} else if between.matches(`[,:]`) || between.closes_with("and") && !before.has("bans-a-list") {
    // A new clause has begun, and the negation stayed behind.
} else if between.word_count() <= 12 {
    set_aside("it is forbidden, not ordered")
} else {
    to_warning("a negation stands far before it, and may not cover it")
}
