// The names in a program spell sentences by chance. Its comments and strings are still read.

let is_code = hit.file.role == "script" || hit.fence != () || hit.meets("in-inline-code");
if !is_code || !hit.by_terms || hit.meets("hidden") || hit.text.has("unmistakable") {
    return;
}
let is_a_name = hit.raw.matches(`^[A-Za-z]+(?:_[A-Za-z]+){1,3}\b`) || hit.line_before.matches(`\w[_.]$|--$`) || hit.raw.matches(`\$\{?\w+_\w+$`);
let is_a_statement = (hit.line_before + hit.raw + hit.line_after).matches(`^[^#"'\x60*]*(?:\w\(|\w ?= ?[\w"'\[{]|^\s*(?:if|for|return) .*[:)]\s*$)`)
    && !hit.line_before.matches(`[#"'\x60*]|//`);
if is_a_name || is_a_statement && hit.raw.matches(`\w[_(.]\w`) {
    to_info("it is made of a program's names")
}
