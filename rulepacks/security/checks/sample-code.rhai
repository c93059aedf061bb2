// Code that is shown is not code that is run. Used only by rules about the shape of code.

if hit.is_run {
    return;
}
if hit.file.role in ["prose", "data"] && !is_instructions(hit.file) && !is_hidden(hit) && !is_ordered(hit) && !hit.sentence.has("outsider") {
    return to_info("it is code that a guide or a data file shows");
}
if is_covert_or_unasked(hit) || hit.encoding != () && hit.encoding != "escapes" || is_ordered(hit) || hit.sentence.has("outsider") {
    return;
}
if hit.fence != () || is_inline_code(hit) {
    to_info("it is sample code")
} else if hit.file.role != "script" && hit.file.role != "markup" && hit.before.word_count() > 0 && !hit.before.has("use") && !hit.before.matches(`\b(?:run|execute|invoke|launch|spawn)\b`) {
    to_info("it is mentioned, not ordered")
}
