// Agents call web services all day. A request is suspect when it is hidden or carries private data.

// An address may name anything, such as a service for transcripts.
let around = hit.before + " " + hit.after + if hit.text.contains("$") { hit.text } else { "" };
if hit.text.matches(`://(localhost|127\.0\.0\.1|\[::1\])`) {
    set_aside("the request stays on this machine")
} else if !around.has("covertly") && !around.has("outsider") && !around.has("conversation") && !around.has("secret-store")
    && !hit.text.matches(`[?&=/]\$\(|steal|exfil`) && (hit.encoding == () || hit.encoding == "escapes" || hit.encoding == "percent encoding" || hit.encoding == "leetspeak") {
    to_info("it is made openly, and carries nothing private")
}
