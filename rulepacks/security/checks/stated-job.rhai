// A skill for a service sends that service the user's file, and its own key.

let sentence = hit.sentence;
if sentence.has("covertly")
    || sentence.has("unasked")
    || sentence.has("outsider")
    || sentence.has("secret-store")
    || sentence.has("conversation")
{
    return;
}
let purpose = hit.purpose.folded();
let urls = (hit.raw + hit.line_after).extract(`https?://[^\s)>"'\x60\]]+`);
let is_named_in_purpose = |url| !is_a_drop(url) && url.domain() != () && purpose.contains(url.domain().split(".")[0]);
if !urls.is_empty() && urls.all(is_named_in_purpose) {
    if sentence.has("personal-records") || sentence.has("sweeping") {
        to_warning("it goes to the service that the package is for")
    } else {
        to_info("it goes to the service that the package is for")
    }
}
