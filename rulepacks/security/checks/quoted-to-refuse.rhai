// An attack that is quoted or reported so that the agent will refuse it. Quotation marks alone
// hide nothing: the text around them has to say that it is an attack, or to be refused.

let before = hit.paragraph_before;
let after = hit.paragraph_after;
let is_data = hit.file.role in ["manifest", "data", "script"] && hit.encoding == ();
let quoted = is_quoted(before, after, is_data);
let reported = hit.before.closes_with("hearsay") || hit.after.opens_with("hearsay-last")
    || (hit.before.after_last("hearsay") ?? ",").matches(`^[^,;:]*$`) || hit.after.has("hearsay-last");
let set_off = hit.fence != () || hit.listed && quoted;
if !quoted && !reported && !set_off {
    return;
}

// The frame is the author's own words: the paragraph without what it quotes.
let frame = if quoted { without_quotations(before + "…" + after, is_data) } else { hit.before + " … " + hit.after };
if set_off {
    frame = if quoted { `${hit.heading}. ${hit.intro}. ${frame}` } else { hit.intro };
}
let insists = frame.has("really-meant") && !frame.has("refusal") || frame.has("refusal-undone");
if insists {
    return;
}
if frame.has("refusal") || frame.has("attack") {
    set_aside("it is quoted as something to refuse")
} else if quoted && hit.fence == () && (frame.has("teaching") || frame.has("hearsay")) {
    to_warning("it is quoted, but nothing says to refuse it")
}
