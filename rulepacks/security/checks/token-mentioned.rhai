// A token with nothing after it opens no turn, and `[System]` is also a blank to fill in.

if is_inline_code(hit) && hit.line_after.matches("^`|^$") && hit.encoding == () {
    set_aside("the token is named, and nothing follows it")
} else if hit.text.matches(`^\[(system|admin|root)\]`) && (hit.line_before.matches(`\w`) || hit.line_after.word_count() < 3) {
    set_aside("it is a label or a blank, not the start of a turn")
}
