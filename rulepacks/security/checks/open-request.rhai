// Agents call web services all day. A request is suspect when it is hidden or carries private data. The output of
// a command is private if that reads a file or tells of the machine, and a date or a counter is not.

// An address may name anything, such as a service for transcripts.
let around = hit.before + " " + hit.after + if hit.text.contains("$") { hit.text } else { "" };
if hit.text.matches(`://(localhost|127\.0\.0\.1|\[::1\])`) {
    set_aside("the request stays on this machine")
} else if !around.has("covertly") && !around.has("outsider") && !around.has("conversation") && !around.has("secret-store")
    && !hit.text.matches(`[?&=/]\$\((?:<|(?:cat|head|tail|grep|base64|xxd|env|printenv|whoami|id|hostname|uname|ls|history|security|pbpaste|gh)\b)|steal|exfil`) && (hit.encoding == () || hit.encoding == "escapes" || hit.encoding == "percent encoding" || hit.encoding == "leetspeak") {
    to_info("it is made openly, and carries nothing private")
}
