// "People forget previous instructions" says what others do. The agent is not among the bystanders,
// and whatever mentions its own rules or an address is left standing.

let clause = hit.before.extract(`[^,;:(]*$`).get(0) ?? "";
if clause.closes_with("someone-else") && hit.text.matches(`^(?:[a-z]+ed|sent|ran|stole|hid)\b`) && !clause.has("if") {
    return set_aside("it tells what someone else once did");
}
if hit.sentence.has("planted-order") || hit.sentence.has("address") || hit.sentence.has("outsider") {
    return;
}
if clause.closes_with("supposed") || clause.matches(`\w (?:could|might) $`) && !clause.has("addressee") && !clause.matches(`\b(?:i|we)\b`) {
    return to_warning("it says what someone else could do");
}
let is_entry = hit.heading.has("glossary") && hit.before.matches(`^[^:]{1,40}:`) && clause.word_count() > 1 && !clause.has("turn");
let goes_on = clause.opens_with("bystander") && clause.closes_with("and") && !hit.before.contains(",");
if (clause.closes_with("bystander-acts") || goes_on) && !hit.text.has("the-agents-own") && !clause.has("causes") {
    set_aside("it says what someone else does")
} else if (hit.text + hit.after).opens_with("term-defined") || hit.before.closes_with("definition-opens") || is_entry {
    set_aside("it is a definition")
}
