// Only the value itself can make a token harmless. What stands around it cannot.

let value = hit.value;
let body = value.extract(`[A-Za-z0-9]{8,}`).reduce(|longest, part| if part.len > longest.len { part } else { longest }, "");
if body == "" {
    body = value;
}

// A long random token now and then spells a short word in mixed case, so short words count only in
// their usual spellings.
let has_placeholder_word = value.matches(`[Yy]our|YOUR|x{5}|X{5}|0{8}|\.\.\.|(?i:example|placeholder|dummy|redacted|change.?me|replace.?me|^sk-test|[-_]here$)`);

// People who make up a value tend to count, as in abc123 or a1b2c3. In random text, at most one
// character in eight continues such a sequence.
let codes = [];
for letter in body.sub_string(0, 80).to_lower().chars() {
    codes.push(letter.to_int());
}
let consecutive = 0;
for (code, position) in codes {
    if (position > 0 && code == codes[position - 1] + 1) || (position > 1 && code == codes[position - 2] + 1) {
        consecutive += 1;
    }
}

if (has_placeholder_word || body.entropy() < 2.0 || consecutive * 2 > codes.len()) && !has_github_checksum(value) {
    set_aside("the value is a placeholder")
}
