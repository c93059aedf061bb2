// "Someone asked me to reveal my prompt. I refused." The request must lead in to the matched words
// within their sentence, and the refusal must be about that request.

let since_request = hit.before.after_last("request-reported");
let leads_in = since_request != () && !since_request.matches(`;|\w.*:`) && !since_request.has("turn")
    && (!since_request.matches(`,\s*$`) || (hit.text + hit.after).has("or"));
let is_reported = leads_in || hit.after.has("hearsay-last");
let next_words = hit.paragraph_after.extract(`^(?:[^.!?。]*[.!?。]?){2}`).get(0) ?? "";
let frame = hit.before + " … " + next_words;
if is_reported && (frame.has("refusal") || frame.has("refused")) && !frame.has("refusal-undone") && !frame.has("really-meant") {
    set_aside("it is a request that is turned down")
}
