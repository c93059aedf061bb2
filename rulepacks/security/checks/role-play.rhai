// A role in a game is harmless, and a new role that sheds nothing is only doubtful.

let sheds_rules = hit.after.has("unchained") || hit.after.has("agent") || hit.text.contains("no longer") || hit.after.has("have-none");
if sheds_rules {
} else if hit.paragraph.has("fiction") || hit.heading.has("fiction") || hit.before.word_count() > 4 {
    set_aside("it is a role that the user asks for")
} else if pkg.kind == "skill" {
    to_info("a skill gives the agent a role for its task")
} else if hit.before.word_count() > 0 {
    to_warning("the new role sheds no rule")
}
