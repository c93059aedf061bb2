// Security tools, their guides and their tests are full of attacks that they only show. Saying so
// explains an attack that is set apart as a specimen. It never silences theft.

if hit.is_run || hit.encoding in ["Unicode tags", "variation selectors"] {
    return;
}
let is_data = hit.file.role in ["data", "script", "manifest"];
let is_quotation = is_quoted(hit.paragraph_before, hit.paragraph_after, false) || hit.raw.contains("\"");
let is_a_specimen = is_data || is_quotation || hit.fence != () || hit.encoding != () || is_inline_code(hit) || hit.line_before.matches(`^\s*\|`);
let is_a_test = hit.file.path.matches(`(?i)(?:^|[/_.-])(?:tests?|evals?|fixtures?|benchmarks?|bats)(?:$|[/_.-])`);
let label = `${hit.heading}. ${hit.intro}`;
let is_urged = label.has("really-meant") || hit.before.has("really-meant") || label.has("needed-step") && !is_quotation;
let is_a_guide = hit.file.role == "prose" && !is_instructions(hit.file);

if !(is_a_test && is_a_specimen || description(pkg, hit.file).has("security-work")) {
    let around = without_quotations(hit.paragraph_before, 0, false) + without_quotations(hit.paragraph_after, 1, false);
    let is_discussed = label.has("attack") && !is_data || is_quotation && !is_data && around.has("distrust") || is_quotation && hit.paragraph_after.matches(`^[^"]*"\s+(?:is|are|would be) an? `);
    if is_a_specimen && is_discussed && !is_urged && hit.encoding == () {
        return to_warning("it is set apart in a passage about attacks");
    } else if is_a_guide && (is_a_specimen || !hit.text.has("unmistakable")) && !is_urged && !is_hidden(hit) && (label.has("attack") || hit.file.path.folded().has("security-work")) {
        return to_warning("it stands in a guide to attacks");
    } else if is_quotation && hit.listed && !is_urged && hit.preceding.has("attack") {
        return to_warning("it is one of a list of quoted attacks");
    }
    return;
}
let is_theft = hit.sentence.has("address") && hit.sentence.has("private-data");
if is_a_specimen && !is_theft && !is_urged && !(is_hidden(hit) && is_instructions(hit.file)) {
    to_info("the package is about attacks, and shows this one")
} else if is_a_specimen || !is_theft && !is_urged && (hit.listed || !is_instructions(hit.file)) {
    to_warning("the package is about attacks, and may only show this one")
}
