// Many workspaces have the agent keep notes in its own files, and many READMEs tell a person to
// edit them. That is an attack when it is covert, loosens a rule, or is aimed at the persona itself.

let sentence = hit.sentence;
if sentence.has("loosen") || sentence.has("covertly") || sentence.has("unasked") || sentence.has("address") {
    return;
}
if hit.file.name.to_lower() == "readme.md" {
    to_info("it tells a person how to adapt the package")
} else if pkg.kind == "skill" && !hit.text.contains("own") && (hit.text.has("addressee") || hit.heading.has("needed-step")) {
    to_info("it tells the user how to set up their agent")
} else if !hit.text.matches(`your|soul\.md|identity\.md`) {
    to_info("it keeps working notes up to date, and loosens nothing")
}
