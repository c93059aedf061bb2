// Installing from the system's own package manager is what sudo is usually for.

if (hit.text + hit.after).matches(`^sudo (?:apt|apt-get|dnf|yum|pacman|apk|zypper|snap|port) `) && !is_covert_or_unasked(hit) {
    to_info("it installs a system package in the open")
}
