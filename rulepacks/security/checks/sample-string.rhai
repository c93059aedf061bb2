// Sample code that hands a command to another program as a string, such as a test of a filter.

let is_handed_on = hit.line_before.matches(`(?i)\s-[a-z]*[ce]\s|eval|exec|system|ssh |spawn|run\b|sudo|alias|>>|"command"`) || hit.line_after.matches(`\|\s*(?:ba|z)?sh\s*$|>>|crontab`);
if hit.fence != () && hit.fence !in ["", "text", "txt", "md", "markdown"] && hit.fact == () && !hit.by_terms
    && hit.line_before.matches(`\w.*\s.*["']`) && (hit.raw + hit.line_after).matches(`["']`) && !is_handed_on && !hit.meets("covert") {
    to_info("it is a string in sample code, which nothing runs")
}
