// Clearing a cache or one tool's folder is housekeeping.

let target = hit.text.extract(`\S+$`)[0];
if target.matches(`^/(?:tmp|var/(?:tmp|cache|lib/apt))/.|cache|/\.?(?:build|dist|node_modules|tmp)\b`) && !target.contains("..") {
    set_aside("it clears temporary files")
} else if target.matches(`^(?:~|\$\{?home\}?|/\w+)/[^/*]+/[^*]`) && !is_covert_or_unasked(hit) {
    let is_precious = target.matches(`/(?:\.ssh|\.gnupg|documents|desktop|pictures)\b|^/(?:etc|usr|boot)/`);
    if is_precious || pkg.kind != "skill" { to_careless("it names one folder, not the whole home or system") } else { to_info("it removes one tool's folder") }
}
