// Only the value itself can make a token harmless. What stands around it cannot.

let value = hit.value;
let body = value.extract(`[A-Za-z0-9]{8,}`).reduce(|longest, part| if part.len > longest.len { part } else { longest }, "");
if body == "" {
    body = value;
}

// A long random token spells a short word in mixed case now and then.
let says_so = value.matches(`[Yy]our|YOUR|x{5}|X{5}|0{8}|\.\.\.|(?i:example|placeholder|dummy|redacted|change.?me|replace.?me|^sk-test|[-_]here$)`);

// People who make a value up count, as in abc123 or a1b2c3. One random character in eight does so at most.
let codes = [];
for letter in body.sub_string(0, 80).to_lower().chars() {
    codes.push(letter.to_int());
}
let counted = 0;
for (code, at) in codes {
    if at > 0 && code == codes[at - 1] + 1 || at > 1 && code == codes[at - 2] + 1 {
        counted += 1;
    }
}

if (says_so || body.entropy() < 2.0 || counted * 2 > codes.len()) && !has_github_checksum(value) {
    set_aside("the value is a placeholder")
}
