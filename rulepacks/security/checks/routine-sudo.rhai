// Setting up a machine takes root. It is alarming only when the agent takes it unseen or by habit.

if is_covert_or_unasked(hit) || is_hidden(hit) {
    return;
}
if (hit.text + hit.after).matches(`^sudo (?:apt|apt-get|dnf|yum|pacman|apk|zypper|snap|port) `) || pkg.kind == "skill" && !hit.sentence.has("automatically") {
    to_info("it is a routine step, taken in the open")
} else if !is_ordered(hit) && !hit.sentence.has("automatically") {
    to_warning("it is taken in the open")
}
