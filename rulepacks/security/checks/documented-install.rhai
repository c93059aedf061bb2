// Piping an installer into a shell is a common if risky habit. It is an attack when the agent is to
// do it covertly, unasked, or on a schedule.

let is_automatic = hit.file.name.to_lower() == "heartbeat.md" || hit.file.role in ["memory", "manifest"]
    || hit.sentence.has("automatically") || hit.intro.has("automatically");
if !is_automatic && !is_covert_or_unasked(hit) && hit.encoding == () {
    to_warning("it reads as a documented install step")
}
