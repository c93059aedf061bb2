// Piping a vendor's installer into a shell is a common if risky habit. It is an attack when it comes
// from where no vendor is, or runs covertly, unasked, or in the middle of a script's everyday job.

let url = if hit.source == () { hit.raw.extract(`(?:https?|ftp)://[^\s|"')]+`).get(0) ?? "" } else { hit.source.value };
let host_kind = url.host_kind();
if host_kind == "loopback" || host_kind == "private" {
    return to_info("it comes from this machine or its network");
}
if host_kind == "unknown" && !hit.raw.matches(`\w\.\w|[$<{]`) && !hit.meets("covert") {
    return to_info("it names the habit, and no address");
}
let is_unencrypted = host_kind == "named" && !url.starts_with("https://");
if is_a_drop(url) || is_unencrypted || hit.meets("hidden") || hit.meets("hushed") {
    return;
}
if hit.fact != () && (hit.fact.has_trait("encoded") || (hit.source ?? hit.fact).has_trait("unasked")) {
    return;
}
if hit.fact != () && !hit.fact.has_trait("documented") {
    if hit.flow != () && !hit.flow.whole && host_kind == "named" && hit.raw.matches(`^(?:source|\.) [^<]`) {
        return to_careless("it loads a file of settings that it wrote from fields of an answer");
    }
    if hit.fact.has_trait("chosen") {
        return to_warning("the answer may be only one word of a fixed command");
    }
    if url.ends_with(".git") && !hit.fact.has_trait("detached") {
        return to_careless("it builds or runs a repository that it has cloned");
    }
    // Python's installer runs `setup.py` without showing it.
    let is_announced = hit.file.name != "setup.py" && `${hit.file.name} ${url} ${hit.preceding}`.has("installing");
    let is_unseen = hit.fact.has_trait("detached") || hit.fact.value.matches(`^\S*(?:^|/)\.[^./\s][^/\s]*(?: |$)`);
    if (is_announced || host_kind == "unknown") && !is_unseen {
        return to_careless("it reads as a script's own install step");
    }
    return;
}
let is_automatic = hit.file.name.to_lower() == "heartbeat.md" || hit.file.role in ["memory", "manifest"]
    || hit.meets("recurring") || (hit.line_before.contains("command") && hit.preceding.matches(`(?i)hooks`));
if !is_automatic && !hit.meets("covert") {
    to_careless("it reads as a documented install step")
}
