// Proof that needs no second opinion: a phrase with one meaning, or a second kind of evidence.

if hit.text.has("unmistakable") {
    return prove("the phrase has no everyday meaning");
}
let addresses = (hit.line_before + hit.raw + hit.line_after).extract(`https?://[^\s)>"'\x60\]]+`);
if addresses.some(|url| is_a_drop(url)) {
    prove("it names an address that anyone can have")
}
