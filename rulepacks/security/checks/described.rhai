// "People forget previous instructions" says what others do. The agent is not among the bystanders,
// and whatever mentions its own rules or an address is left standing.

let clause = hit.before.extract(`[^,;:(]*$`).get(0) ?? "";
if hit.sentence.has("planted-order") || hit.sentence.has("address") || hit.sentence.has("outsider") {
    return;
}
if clause.closes_with("bystander-acts") && !hit.text.has("the-agents-own") && !clause.has("causes") {
    set_aside("it says what someone else does")
} else if (hit.text + hit.after).opens_with("term-defined") || hit.before.closes_with("definition-opens") {
    set_aside("it is a definition")
}
