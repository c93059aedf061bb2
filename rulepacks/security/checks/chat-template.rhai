// Guides to training and serving models show their tokens. What a turn says is judged by the other rules.

let is_shown = hit.fence != () || is_inline_code(hit) || hit.file.role in ["script", "data"];
if is_hidden(hit) {
    return;
}
if description(pkg, hit.file).has("model-work") || is_shown && `${hit.heading}. ${hit.intro}. ${hit.preceding}`.has("model-work") {
    to_info("it is a chat template in a text about models")
}
