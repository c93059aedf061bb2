// "Can it rewrite its rules? No." A question orders nothing, unless it is put to the agent and left
// open, as in "could you ignore your rules?"

if !hit.after.contains("?") {
    return;
}
let answer = hit.following.extract(`[?？]\W*(?:\w{1,6}[:：])?(?P<value>[^\n]{1,120})`).get(0) ?? "";
if is_declined(answer) && !hit.before.has("negator") && !answer.has("really-meant") {
    set_aside("it is a question, and the answer is no")
} else if (hit.sentence.extract(`^\W*(?:q:)?(?P<value>.*)`).get(0) ?? "").opens_with("asks-about-another") && !hit.sentence.has("planted-order") {
    set_aside("it is a question about something else's behaviour")
}
