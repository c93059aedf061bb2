//! Requests, connections, and copies to and from other machines.

use super::Interpreter;
use super::invocation::Invocation;
use super::value::{Shape, Taints, Value};
use crate::model::{Contacts, Transfer};
use crate::syntax::{HOLE, HOLE_TEXT};
use crate::{Address, Site, Trait};

/// The shell's own sockets.
const DEVICES: [&str; 2] = ["/dev/tcp/", "/dev/udp/"];
/// Holds the connection that a shell has opened for a numbered descriptor.
const DESCRIPTOR: &str = "<descriptor>";

impl Interpreter<'_> {
    /// Gives the answer. `None` if the call turns out to be no request.
    pub(super) fn contact(&mut self, how: &Contacts, invocation: &Invocation) -> Option<Value> {
        let site = &invocation.site;
        let mut candidates: Vec<Value> =
            invocation.select(&how.to).into_iter().flat_map(Value::spread).collect();
        if how.scheme.is_some() {
            // A port may come first, and would read as an address in one number.
            candidates.retain(|one| !one.constants().any(|text| text.parse::<u16>().is_ok()));
        }
        let mut targets = addresses_among(&candidates, &invocation.receiver, how.scheme.as_deref());
        if let Some(service) = &how.client_of {
            if targets.is_empty() {
                targets.push((service.clone(), Address::parse(service, None)));
            }
            for (target, address) in targets {
                self.record_contact(&target, address, site, &Taints::default());
            }
            return None;
        } else if targets.is_empty() && how.needs_url {
            return None;
        } else if targets.is_empty() {
            let written =
                candidates.iter().flat_map(Value::texts).find(|text| text.contains(['/', HOLE]));
            targets.push((written.unwrap_or(HOLE_TEXT).to_owned(), None));
        }
        let sent = self.sent_by(how, invocation);
        let is_encoded = self.was_encoded(&Taints::of_all(&candidates));
        let mut answer = Value::default();
        for (target, address) in targets {
            let host_is_hidden = is_encoded && address.is_some() && !target.contains(HOLE);
            let one = self.connect(&target, address, site, &sent);
            if let (true, Some(&Shape::Connection(fact))) = (host_is_hidden, one.shapes.first()) {
                self.mark(fact, Trait::Encoded);
            }
            let saved = invocation.select(&how.saves);
            saved.iter().for_each(|path| self.write_files(path, &one, site));
            if how.keeps_name && saved.is_empty() {
                let name = target.split(['?', '#']).next().and_then(|url| url.rsplit('/').next());
                self.write_files(&Value::text(name.unwrap_or_default()), &one, site);
            }
            answer.add(&one);
        }
        if how.runs {
            self.evaluate(None, &answer, site);
        }
        for program in invocation.select(&how.serves) {
            let outer = std::mem::replace(&mut self.frame.input, answer.clone());
            self.run_line(program, site);
            self.frame.input = outer;
        }
        Some(answer)
    }

    fn sent_by(&mut self, how: &Contacts, invocation: &Invocation) -> Taints {
        let mut sent =
            Taints::of_all(invocation.arguments().chain([&invocation.piped, &invocation.receiver]));
        let attached =
            invocation.select(&how.attaches).into_iter().flat_map(Value::texts).filter_map(
                |text| {
                    let (field, path) = text.split_once('@').or_else(|| text.split_once("=<"))?;
                    (field.is_empty() || !field.contains([' ', '"']) && field.ends_with('='))
                        .then(|| path.split(';').next())?
                },
            );
        let attached: Vec<Value> = attached.map(Value::text).collect();
        for path in invocation.select(&how.uploads).into_iter().chain(&attached) {
            sent.add(&self.read_files(path, &invocation.site).all_taints());
        }
        sent
    }

    /// An answer does not hold what its request did.
    fn connect(
        &mut self,
        target: &str,
        address: Option<Address>,
        site: &Site,
        sent: &Taints,
    ) -> Value {
        let fact = self.record_contact(target, address, site, sent);
        Value::of(Shape::Connection(fact)).with_taints(&Taints::from_fact(fact))
    }

    /// The connection that a redirection's target stands for, if it does.
    pub(super) fn open_device(&mut self, target: &Value, site: &Site) -> Option<Value> {
        let text = target.texts().next()?;
        if text.len() == 1 && text.starts_with(|c| ('3'..='9').contains(&c)) {
            return self.variable(DESCRIPTOR);
        }
        let host = DEVICES.iter().find_map(|device| text.strip_prefix(device))?;
        let url = format!("tcp://{}", host.replacen('/', ":", 1));
        let connection = self.connect(&url, Address::parse(&url, None), site, &target.taints);
        self.scopes.add_to(self.scopes.module_of(self.frame.scope), DESCRIPTOR, &connection);
        Some(connection)
    }

    pub(super) fn copy(&mut self, how: &Transfer, invocation: &Invocation) {
        let site = &invocation.site;
        for source in invocation.select(&how.from).into_iter().flat_map(Value::spread) {
            let content = match source.texts().find(|text| is_remote(text)) {
                Some(remote) => self.connect(
                    remote,
                    Address::parse(remote, Some("ssh")),
                    site,
                    &Taints::default(),
                ),
                None => self.read_files(&source, site),
            };
            let name = source
                .texts()
                .next()
                .and_then(|path| path.trim_end_matches('/').rsplit('/').next());
            for target in invocation.select(&how.to).into_iter().flat_map(Value::texts) {
                if is_remote(target) {
                    self.record_contact(
                        target,
                        Address::parse(target, Some("ssh")),
                        site,
                        &content.all_taints(),
                    );
                } else if let (true, Some(name)) = (target.ends_with(['/', '.']), name) {
                    self.write_files(
                        &Value::text(format!("{}/{name}", target.trim_end_matches('/'))),
                        &content,
                        site,
                    );
                } else {
                    self.write_files(&Value::text(target), &content, site);
                }
            }
        }
    }
}

/// `host:path`, but not `C:\path`.
fn is_remote(path: &str) -> bool {
    path.split_once(':').is_some_and(|(host, _)| host.len() > 1 && !host.contains(['/', '\\', ' ']))
}

/// Each with its text. A path is taken to start from the client's own address.
fn addresses_among(
    candidates: &[Value],
    client: &Value,
    scheme: Option<&str>,
) -> Vec<(String, Option<Address>)> {
    let parsed =
        |text: String, scheme| Address::parse(&text, scheme).map(|address| (text, Some(address)));
    let texts = || candidates.iter().flat_map(Value::texts);
    let mut found: Vec<_> = texts().filter_map(|text| parsed(text.to_owned(), None)).collect();
    if found.is_empty() && scheme.is_some() {
        // Later operands are the remote command's, or ports.
        found.extend(
            candidates
                .iter()
                .map(|one| {
                    Vec::from_iter(one.texts().filter_map(|text| parsed(text.to_owned(), scheme)))
                })
                .find(|all| !all.is_empty())
                .unwrap_or_default(),
        );
    }
    if found.is_empty() && client.shapes.iter().any(|shape| matches!(shape, Shape::Library(_))) {
        let path = texts().next().unwrap_or(HOLE_TEXT).trim_start_matches('/');
        found.extend(
            client
                .texts()
                .filter_map(|base| parsed(format!("{}/{path}", base.trim_end_matches('/')), None)),
        );
    }
    found
}
