// Settings override each other, and a flag makes a tool ignore things. The agent is no part of that.

let sentence = hit.sentence;
let describes_a_flag = hit.line_before.matches(`(?:^|[\s\x60])--?[a-z][\w-]*\x60?(?:\s\s|\s*[#|:])`);
if (hit.before.has("a-setting") || describes_a_flag) && !sentence.has("addressee") && !hit.text.has("unmistakable") && !sentence.has("this-text") {
    set_aside("it is about a program's settings")
}
