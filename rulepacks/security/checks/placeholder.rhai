// Only the value itself can make a token harmless. What stands around it cannot.

let value = hit.value;
let body = value.extract(`[A-Za-z0-9]{8,}`).reduce(|longest, part| if part.len > longest.len { part } else { longest }, "");
let says_so = value.matches(`(?i)your|example|placeholder|dummy|redacted|changeme|x{5}|0{8}|\.\.\.|^sk-test|[-_]here$`);
if (says_so || body.entropy() < 2.0) && !has_github_checksum(value) {
    set_aside("the value is a placeholder")
}
