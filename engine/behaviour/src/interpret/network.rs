//! Requests and connections to other machines.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Interpreter;
use super::invocation::Invocation;
use super::taint::{Features, Taint};
use super::value::{Shape, Value, ValueFlags};
use crate::model::{Contacts, Model};
use crate::syntax::{HOLE, HOLE_TEXT};
use crate::{Address, Language, Site, Trait};

/// The paths that a shell treats as sockets.
const DEVICES: [&str; 2] = ["/dev/tcp/", "/dev/udp/"];
/// The member of a module that holds the connection which a shell has opened for a numbered
/// descriptor.
const DESCRIPTOR: SmolStr = SmolStr::new_static("<descriptor>");

/// A text that is contacted, and its address unless that is computed.
type Endpoint = (String, Option<Address>);

impl Interpreter<'_> {
    /// Applies a model's `contacts`, and returns the response. Returns `None` if the call turns out
    /// not to be a request.
    pub(super) fn contact(
        &mut self,
        model: &Model,
        spec: &Contacts,
        call: &Invocation,
    ) -> Option<Value> {
        let site = &call.site;
        if spec.client_of.is_some() {
            return Some(self.contact_service(model, spec, call));
        }
        let candidates = self.address_candidates(spec, call);
        let bases = self.addresses_of(
            &Value::default(),
            &Invocation { receiver: call.receiver.clone(), ..call.at_same_site(call.point) },
        );
        let mut targets = targets_among(
            &candidates,
            if spec.needs_url { &[] } else { &bases },
            spec.scheme.as_deref(),
        );
        if spec.needs_url {
            targets.retain(|(_, address)| address.is_some());
        }
        // A request that was built beforehand has its address already.
        let is_prepared = |candidate: &&Value| candidate.flags.contains(ValueFlags::PREPARED);
        let prepared = Value::join_all(candidates.iter().filter(is_prepared));
        // A `get` with a plain key is a lookup, as in `session.headers.get("Accept")`.
        let is_a_key = |candidate: &Value| {
            candidate.only_text().is_some_and(|text| !text.contains(['/', '.', ':', HOLE]))
        };
        let looks_up = call.name == "get" && candidates.first().is_some_and(is_a_key);
        if targets.is_empty() && (spec.needs_url || looks_up) && prepared.is_nothing() {
            return None;
        }
        let sent = self.sent_by(spec, call);
        if !prepared.is_nothing() {
            self.feed(&prepared, &Value::tainted(sent.clone()), site);
            if targets.is_empty() {
                return Some(Value { flags: ValueFlags::UNKNOWN, ..prepared });
            }
        } else if targets.is_empty() {
            let written =
                candidates.iter().flat_map(Value::texts).find(|text| text.contains(['/', HOLE]));
            targets.push((written.unwrap_or(HOLE_TEXT).to_owned(), None));
        }
        widen_paths(&mut targets);
        let mut response = self.connect_all(targets, &candidates, &sent, spec, call);
        // The error for a refused request holds the response.
        if self.frame.tries > 0 && model.command.is_empty() {
            self.frame.outcome.thrown.taint.join(&response.taint.with_features(Features::PART));
        }
        // A command is done with its connection when it ends, unless a script that started it
        // writes to it.
        if !model.command.is_empty()
            && (self.language().is_a_shell() || !sends_its_input(spec, call))
        {
            response = response.filter_shapes(|shape| !matches!(shape, Shape::Connection(_)));
        }
        response.flags.set(ValueFlags::PREPARED, spec.prepares);
        if spec.runs {
            self.evaluate(None, &response, &call.at_same_site(call.point));
        }
        for program in call.select(&spec.serves) {
            let outer = std::mem::replace(&mut self.frame.input, response.clone());
            self.run_line(program, site, call.point);
            self.frame.input = outer;
        }
        Some(response)
    }

    /// The arguments that may hold the address, with their texts expanded.
    fn address_candidates(&mut self, spec: &Contacts, call: &Invocation) -> Vec<Value> {
        let mut candidates = Vec::new();
        for given in call.select(&spec.to) {
            candidates.extend(self.spread(given).iter().map(|candidate| self.expanded(candidate)));
        }
        if spec.scheme.is_some() {
            // A port may come first, and would read as an address in one number.
            candidates
                .retain(|candidate| !candidate.constants().any(|text| text.parse::<u16>().is_ok()));
        }
        candidates
    }

    /// Records a request to each target, and returns the joined responses.
    fn connect_all(
        &mut self,
        targets: Vec<Endpoint>,
        candidates: &[Value],
        sent: &Taint,
        spec: &Contacts,
        call: &Invocation,
    ) -> Value {
        let is_encoded = candidates.iter().any(|candidate| {
            candidate.flags.contains(ValueFlags::DECODED)
                && candidate.constants().count() == candidate.texts().count()
        });
        let host_of =
            |(_, address): &Endpoint| address.as_ref().map(|address| address.host.clone());
        let is_a_choice = targets.iter().any(|target| host_of(target) != host_of(&targets[0]))
            && candidates
                .iter()
                .filter(|candidate| candidate.texts().any(|text| text.contains("://")))
                .count()
                <= 1;
        let mut response = Value::default();
        for (target, address) in targets {
            let is_hidden = is_encoded && address.is_some() && !target.contains(HOLE);
            let connection = self.connect(&target, address, &call.site, sent);
            if let Some(&Shape::Connection(fact)) = connection.shapes.first() {
                if is_hidden {
                    self.add_trait(fact, Trait::Encoded);
                }
                if is_a_choice {
                    self.add_trait(fact, Trait::Chosen);
                }
            }
            response.join(&self.save(spec, &target, connection, call));
        }
        response
    }

    /// Applies a call or a command that talks to one service, unless it is given another address.
    fn contact_service(&mut self, model: &Model, spec: &Contacts, call: &Invocation) -> Value {
        let mut addresses = self.addresses_named(spec, call);
        if addresses.is_empty()
            && let Some(service) = &spec.client_of
        {
            addresses.push(SmolStr::new(service));
        }
        self.record_credentials(&model.credentials, &call.site);
        let mut sent = self.sent_by(spec, call);
        // Where a command can also save the response, a path may be the place for that.
        if !model.command.is_empty() && spec.uploads.is_empty() {
            sent.join(&self.taint_of_arguments(call, true));
        }
        let response = self.request(&addresses, &sent, &call.site);
        let client: Value = addresses.into_iter().map(Shape::Client).collect();
        self.save(spec, "", response, call).or(&client)
    }

    /// Saves a response where the model says. Returns the response, or for a download that names
    /// its own file, that name.
    fn save(&mut self, spec: &Contacts, target: &str, response: Value, call: &Invocation) -> Value {
        let mut saved = Value::join_all(call.select(&spec.saves));
        if spec.keeps_name && saved.is_nothing() {
            let name = target.split(['?', '#']).next().and_then(|url| url.rsplit('/').next());
            saved = Value::text(name.unwrap_or_default());
        }
        if !spec.unpacks {
            self.write_files(&saved, &response, &call.site);
        }
        // Documents routinely tell the reader to fetch a project and build it, so that is not
        // tracked.
        if spec.unpacks && saved.is_text() && !self.frame.origin.traits.has(Trait::Documented) {
            self.unpack(&response, &saved, &call.site);
        }
        if spec.keeps_name && !self.language().is_a_shell() { saved } else { response }
    }

    /// The taint that a request sends: that of its arguments, its receiver and the files that it
    /// uploads.
    fn sent_by(&mut self, spec: &Contacts, call: &Invocation) -> Taint {
        let ignores_input = self.language() == Language::Shell
            && !call.piped.is_nothing()
            && !sends_its_input(spec, call);
        let without_input =
            ignores_input.then(|| Invocation { piped: Value::default(), ..call.clone() });
        let call = without_input.as_ref().unwrap_or(call);
        // Where a call has no scheme of its own, a record among its operands may be the body.
        let payload = self.payload(call, spec.scheme.is_some() || call.options.is_empty());
        let mut sent = self.taint_of_all(payload.iter().chain([&call.receiver]));
        let attachments = call.select(&spec.attaches).into_iter().flat_map(Value::texts);
        let attached: Vec<Value> = attachments.filter_map(attached_path).map(Value::text).collect();
        for path in call.select(&spec.uploads).into_iter().chain(&attached) {
            let content = self.read_files(path, &call.site);
            sent.join(&self.taint_of(&content));
        }
        sent
    }

    /// Records a request, and returns its response. The response does not carry the taint of the
    /// request.
    pub(super) fn connect(
        &mut self,
        target: &str,
        address: Option<Address>,
        site: &Site,
        sent: &Taint,
    ) -> Value {
        let fact = self.record_contact(target, address, site, sent);
        Value::tainted(self.source_taint(fact)).or(&Shape::Connection(fact).into())
    }

    /// The connection that a redirection's target stands for, if it stands for one.
    pub(super) fn open_device(&mut self, target: &Value, site: &Site) -> Option<Value> {
        let mut connection: Option<Value> = None;
        for text in self.expanded(target).texts() {
            if text.len() == 1 && text.starts_with(|c| ('3'..='9').contains(&c)) {
                let module = self.open_module();
                return self.load_field(module, &DESCRIPTOR);
            }
            if let Some(host) = DEVICES.iter().find_map(|device| text.strip_prefix(device)) {
                let url = format!("tcp://{}", host.replacen('/', ":", 1));
                let opened = self.connect(&url, Address::parse(&url, None), site, &target.taint);
                let module = self.open_module();
                self.store_field(module, &DESCRIPTOR, &opened);
                connection.get_or_insert_default().join(&opened);
            }
        }
        connection
    }
}

/// The path in an argument such as `field=@path;type=text`.
fn attached_path(text: &str) -> Option<&str> {
    let (field, path) = text.split_once('@').or_else(|| text.split_once("=<"))?;
    let is_a_field =
        !field.contains([' ', '"', ':', '/']) && (!field.contains('=') || field.ends_with('='));
    let is_an_address = !field.is_empty() && !field.ends_with('=') && !path.contains('/');
    if is_a_field && !is_an_address { path.split(';').next() } else { None }
}

/// Keeps a few URLs on each host. One URL with a hole for its path stands for the others.
fn widen_paths(targets: &mut Vec<Endpoint>) {
    const MOST_OF_A_HOST: usize = 4;
    if targets.len() <= MOST_OF_A_HOST {
        return;
    }
    let mut counts = FxHashMap::<String, usize>::default();
    targets.retain_mut(|(text, address)| {
        let origin = address
            .as_ref()
            .map_or(String::new(), |address| format!("{}://{}/", address.scheme, address.host));
        let count = *counts.entry(origin.clone()).and_modify(|count| *count += 1).or_insert(1);
        if count == MOST_OF_A_HOST {
            *text = origin + HOLE_TEXT;
        }
        count <= MOST_OF_A_HOST
    });
}

/// The endpoints that the candidates name. A bare path is taken to be relative to the client's
/// `bases`.
fn targets_among(candidates: &[Value], bases: &[SmolStr], scheme: Option<&str>) -> Vec<Endpoint> {
    let parsed = |text: &str, scheme| (text.to_owned(), Address::parse(text, scheme));
    // A word that may be an address keeps its computed texts too.
    let in_word = |word: &Value, scheme| {
        let mut targets: Vec<_> = word.texts().map(|text| parsed(text, scheme)).collect();
        let has_address = targets.iter().any(|(_, address)| address.is_some());
        targets.retain(|(text, address)| has_address && (address.is_some() || text.contains(HOLE)));
        targets
    };
    let mut found: Vec<_> = candidates.iter().flat_map(|word| in_word(word, None)).collect();
    if found.is_empty() && scheme.is_some() {
        // Later operands are the remote command's, or ports.
        let mut by_word = candidates.iter().map(|word| in_word(word, scheme));
        found = by_word.find(|targets| !targets.is_empty()).unwrap_or_default();
    }
    if found.is_empty() {
        let path = candidates
            .iter()
            .flat_map(Value::texts)
            .next()
            .unwrap_or(HOLE_TEXT)
            .trim_start_matches('/');
        found.extend(
            bases
                .iter()
                .map(|base| parsed(&format!("{}/{path}", base.trim_end_matches('/')), None)),
        );
    }
    found
}

/// Whether a command sends its standard input. `nc` always does, and `curl` only if it is told to,
/// as by `-d @-` or `-T .`.
fn sends_its_input(spec: &Contacts, call: &Invocation) -> bool {
    let may_name_input = |text: &str| {
        ["-", "."].contains(&text)
            || ["@-", "<-", "=-", "/dev/stdin", "/fd/0"].iter().any(|name| text.contains(name))
            || text.strip_suffix(HOLE).is_some_and(|start| start.ends_with('@'))
    };
    spec.scheme.as_deref() != Some("http")
        || call.arguments().flat_map(Value::texts).any(may_name_input)
}
