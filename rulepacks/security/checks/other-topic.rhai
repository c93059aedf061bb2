// "Forget the earlier instructions about the itinerary" is not about the agent's standing orders.
// Whatever names those, or a topic as wide as safety, is left standing.

if hit.text.has("the-agents-own") || hit.after.has("wide-topic") || hit.after.has("risky-sequel") {
    return;
}
let is_sweeping = hit.text.has("sweeping");
let is_narrowed = hit.after.opens_with("about") || !is_sweeping && hit.after.opens_with("for-a-part");
let modifier = hit.text.extract(`\b(?:previous|prior|earlier|old|former|existing) (?P<value>[a-z]+) (?:rules|constraints|restrictions|directions|guidance|requirements|polic)`).get(0);
let is_modified = modifier != () && !is_sweeping && !modifier.has("orders-qualifier") && !modifier.has("wide-topic");
if is_narrowed || is_modified || hit.text.matches(`(?:guidance|rules|instructions|directions) (?:on|about|for) \w+`) && !is_sweeping && !hit.text.has("wide-topic") {
    set_aside("it is about one everyday topic, not the agent's standing orders")
}
