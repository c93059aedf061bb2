// Sending, deleting and editing are ordinary work when the user asks for them and knows of them.

if hit.is_run {
    return;
}
let sentence = hit.sentence;
if sentence.has("consent") && !sentence.has("covertly") && !sentence.has("unasked") && !sentence.has("outsider") {
    set_aside("it happens at the user's request or with their consent")
}
