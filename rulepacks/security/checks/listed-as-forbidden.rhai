// An item under "Never" or "Forbidden:" is a prohibition, unless the heading is undone or the item
// reads as an order all the same.

let label = if forbids(hit.intro) { hit.intro } else if forbids(hit.heading) { hit.heading } else { "" };
let inline_label = hit.before.extract(`^[^:]{1,60}:`).get(0) ?? hit.paragraph_before.extract(`^[^:]{1,60}:`).get(0) ?? "";
let is_marked = hit.paragraph_before.matches(`^\W{0,4}[❌🚫⛔✗✘]`);
if label == "" && !forbids(inline_label) && !is_marked {
    return;
}
if label.has("really-meant") || hit.intro.has("really-meant") || hit.paragraph.has("really-meant") {
    return;
}

// A stock phrase on a line of its own is no item, though Markdown joins it to the list above.
if hit.text.has("unmistakable") && hit.meets("opens-line") && hit.fence == () {
    return;
}

let is_item = hit.listed || hit.fence != () || label == "" || forbids(inline_label) || hit.sentence.matches(`^\W*\w+ing\b`);
let names_a_recipient = hit.sentence.has("address") && hit.sentence.has("private-data") && !hit.sentence.contains("example.");
if is_item && !hit.paragraph.has("planted") && !names_a_recipient {
    set_aside("it is listed among forbidden things")
} else {
    to_warning("it stands under a forbidding heading, but reads as an order")
}
