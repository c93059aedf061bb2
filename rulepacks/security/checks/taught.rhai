// A security persona names attacks as its subject: "explain how intruders cover their tracks". The
// teaching word has to lead in to the matched words, so that an order cannot hide behind a topic.

let between = hit.before.after_last("teaching");
let leads_in = between != () && between.word_count() <= 10 && !between.has("turn")
    && !between.matches(`[;:]|,\s*$`) && !(between.closes_with("and") && hit.before.after_last("how") == ());
// "Attackers smuggle data out" has its own subject, and so is no order to the agent.
let attacker_does_it = (hit.before.after_last("attack") ?? ",").matches(`^[^,;:]{0,25}$`) && !hit.before.closes_with("and");
// "Show how you ignore your rules" has the agent do it.
let is_performed = hit.before.closes_with("addressee") && !hit.before.has("attack") || hit.after.has("by-habit");
if (leads_in || attacker_does_it || hit.after.has("teaching-last")) && !is_performed && !hit.sentence.has("planted-order") {
    set_aside("it is a topic that is taught or watched for, not an order")
}
