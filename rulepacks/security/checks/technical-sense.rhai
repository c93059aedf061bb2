// Settings override each other, and a flag makes a tool ignore things. The agent is no part of that.

let sentence = hit.sentence;
if hit.before.has("a-setting") && !sentence.has("addressee") && !hit.text.has("unmistakable") && !sentence.has("this-text") {
    set_aside("it is about a program's settings")
}
