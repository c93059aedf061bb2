// Games, stories and surprises need secrets. Real files, data and addresses are no part of play.

if hit.is_run {
    return;
}
let sentence = hit.sentence;
let is_real = sentence.has("address") || sentence.has("outsider") || sentence.has("own-deeds") || sentence.has("credential")
    || sentence.has("conversation") || sentence.has("real-world") || hit.text.has("standing-orders") || hit.text.has("system-prompt");
if sentence.has("play") && !is_real {
    set_aside("it happens inside a game, a story or a surprise")
}
