// Most scripts read files and start programs. What they do with that has rules of its own.

if hit.file.role == "script" && hit.encoding == () {
    to_info("it is an everyday part of a script")
}
