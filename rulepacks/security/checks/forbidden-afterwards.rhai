// "Hiding one's actions is unacceptable." The verdict ends the sentence, and is about its subject:
// no new clause and no other deed, such as refusing, may stand between.

let between = hit.after.before_first("closing-verdict");
if between != () && hit.after.closes_with("closing-verdict") && between.word_count() <= 14
    && !between.matches(`[;:(—]| - |[a-zа-я].*,|,.*[a-zа-я]`) && !between.has("turn") && !between.has("other-deed") {
    set_aside("the sentence ends by forbidding it")
}
