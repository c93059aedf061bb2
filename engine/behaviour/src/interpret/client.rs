//! Libraries that talk to a service. A client remembers the address that it was made with, and each
//! of its methods sends its arguments there.

use smol_str::{SmolStr, format_smolstr};

use super::Interpreter;
use super::heap::{ObjectKind, Slot};
use super::invocation::Invocation;
use super::names::NameId;
use super::taint::Taint;
use super::value::{Shape, Value};
use crate::model::{Contacts, Model};
use crate::syntax::{HOLE, HOLE_TEXT};
use crate::{Address, FactKind, Site, Trait};

impl Interpreter<'_> {
    /// Calls into a service's library. Returns the response or the client, or `None` if the call
    /// reaches no service.
    pub(super) fn call_client(
        &mut self,
        name: NameId,
        model: &Model,
        callee: &Value,
        call: &Invocation,
    ) -> Option<Value> {
        let default_contacts = Contacts::default();
        let spec = model.contacts.as_ref().unwrap_or(&default_contacts);
        let qualified = &self.names[name];
        let is_call_result = qualified.is_call_result;
        let connects = call.name.starts_with("connect") || call.name == "access";
        let is_a_constructor = !is_call_result && qualified.last.starts_with(char::is_uppercase);
        let mut call = call.clone();
        self.find_options(&mut call);
        let mut addresses = self.addresses_of(callee, &call);
        if !is_call_result || connects {
            let named = self.addresses_named(spec, &call);
            if !named.is_empty() {
                addresses = named;
            }
        }
        if addresses.is_empty() {
            addresses.push(SmolStr::new(spec.client_of.as_deref()?));
        }
        let client: Value = addresses.iter().cloned().map(Shape::Client).collect();
        if connects {
            for opaque in self.objects_of(&call.receiver, ObjectKind::Opaque) {
                self.store(opaque, Slot::Bases, &client);
            }
        }
        if !is_call_result && !is_given_a_key(&call) {
            self.record_credentials(&model.credentials, &call.site);
        }
        let mut sent = self.taint_of_arguments(&call, !is_call_result || connects);
        if is_a_constructor {
            // The new object may be a message or a client. Either way, a later call sends its data.
            addresses.retain(|address| Address::parse(address, None).is_some());
            let in_address = self.taint_of_all(call.select(&spec.to));
            self.request(&addresses, &in_address, &call.site);
            self.call_back(&call, &Value::unknown());
            let opaque = self.allocate(ObjectKind::Opaque, call.point);
            self.store(opaque, Slot::Rest, &Value::tainted(sent));
            return Some(client.or(&opaque.into()));
        }
        let callee_objects = callee.filter_shapes(|shape| matches!(shape, Shape::Object(_)));
        sent.join(&self.taint_of(&call.receiver.clone().or(&callee_objects)));
        let response = self.request(&addresses, &sent, &call.site);
        self.save_download(&response, &call);
        self.call_back(&call, &response);
        Some(response.or(&client))
    }

    /// Writes the response of a download to its file. Libraries do not agree on which argument is
    /// the path, so any path among the arguments may be the one.
    pub(super) fn save_download(&mut self, response: &Value, call: &Invocation) {
        const VERBS: [&str; 5] = ["download", "clone", "fget", "fastget", "retr"];
        let name = call.name.to_ascii_lowercase();
        let is_a_download = VERBS.iter().any(|verb| name.contains(verb))
            || call.operands.len() == 2
                && (name == "get" || name.is_empty())
                && call.operands[1].is_text();
        if !is_a_download {
            return;
        }
        let is_a_path = |shape: &Shape| match shape {
            Shape::Text(text) => {
                text.starts_with(['/', '~', '.', HOLE]) && text.len() > HOLE_TEXT.len()
            }
            _ => false,
        };
        for path in call.arguments().filter(|argument| argument.is_text()) {
            let path = self.expanded(path).filter_shapes(is_a_path);
            if path.is_text() {
                self.unpack(response, &path, &call.site);
            }
        }
    }

    /// Records the credentials that a library finds by itself.
    pub(super) fn record_credentials(&mut self, credentials: &[String], site: &Site) {
        for name in credentials {
            let kind = if name.contains('/') { FactKind::Reads } else { FactKind::Environment };
            self.record_fact(kind, name, site, &Taint::Empty);
        }
    }

    /// The addresses that the client was made with, or those of a client among the arguments.
    pub(super) fn addresses_of(&mut self, callee: &Value, call: &Invocation) -> Vec<SmolStr> {
        let mut own = callee.clone().or(&call.receiver);
        for opaque in self.objects_of(&own, ObjectKind::Opaque) {
            own.join(&self.load(opaque, Slot::Bases));
        }
        let addresses_in = |value: &Value| {
            Vec::from_iter(value.shapes.iter().filter_map(|shape| match shape {
                Shape::Client(address) => Some(address.clone()),
                _ => None,
            }))
        };
        let own_addresses = addresses_in(&own);
        if !own_addresses.is_empty() {
            return own_addresses;
        }
        let is_a_response =
            |value: &Value| value.has(|shape| matches!(shape, Shape::Connection(_)));
        let arguments = call.arguments().chain(call.options.iter().map(|(_, value)| value));
        addresses_in(&Value::join_all(arguments.filter(|value| !is_a_response(value))))
    }

    /// The addresses among the arguments, as URLs, with a hole for one that is computed.
    pub(super) fn addresses_named(&mut self, spec: &Contacts, call: &Invocation) -> Vec<SmolStr> {
        let mut given: Vec<_> = call.select(&spec.to).into_iter().cloned().collect();
        let keys = &self.models.address_keys;
        given.extend(
            call.keywords()
                .filter(|(key, _)| keys.contains(&**key))
                .map(|(_, value)| value.clone()),
        );
        // The address may have been assigned, as in `library.base_url = …`.
        for opaque in self.objects_of(&call.receiver, ObjectKind::Opaque) {
            given.extend(
                self.fields(opaque)
                    .into_iter()
                    .filter(|(key, _)| keys.contains(&**key))
                    .map(|(_, value)| value),
            );
        }
        let scheme = spec.scheme.as_deref().unwrap_or("https");
        let (mut found, mut is_computed) = (Vec::new(), false);
        for value in given.iter().filter(|value| !value.is_nothing()) {
            let first = self.spread(value).into_iter().next().unwrap_or_default();
            if first.has(|shape| {
                matches!(shape, Shape::Object(_) | Shape::Client(_) | Shape::Function(_))
            }) && !first.is_text()
            {
                continue;
            }
            for text in self.expanded(&first).texts_or_hole() {
                match Address::parse(text, Some(scheme)) {
                    Some(_) if text.contains("://") => found.push(text.into()),
                    _ if spec.needs_url => {}
                    Some(_) => found.push(format_smolstr!("{scheme}://{text}")),
                    None => is_computed |= text.contains(HOLE),
                }
            }
        }
        if is_computed {
            found.push(SmolStr::new_static(HOLE_TEXT));
        }
        found
    }

    /// Records a client's request to each address, and returns the response.
    pub(super) fn request(&mut self, addresses: &[SmolStr], sent: &Taint, site: &Site) -> Value {
        let mut response = Value::default();
        for address in addresses {
            let connection = self.connect(address, Address::parse(address, None), site, sent);
            if let Some(&Shape::Connection(fact)) = connection.shapes.first() {
                self.add_trait(fact, Trait::Client);
            }
            response.join(&connection);
        }
        response
    }

    /// The arguments that a call sends. If it `signs_in`, its own key is left out, also where the
    /// key is a field of its options.
    pub(super) fn payload(&mut self, call: &Invocation, signs_in: bool) -> Vec<Value> {
        let is_a_key =
            |(key, _): &&(SmolStr, Value)| signs_in && self.models.sign_in_keys.contains(&**key);
        let mut payload = vec![call.rest.clone(), call.piped.clone()];
        payload.extend(
            call.keywords().filter(|keyword| !is_a_key(keyword)).map(|(_, value)| value.clone()),
        );
        for operand in &call.operands {
            let records = self.objects_of(operand, ObjectKind::Record);
            if call.options.is_empty() {
                payload.push(operand.clone());
            } else {
                payload.extend(records.iter().map(|&record| self.unnamed(record)));
                payload.push(operand.without_objects(&records));
            }
        }
        payload
    }
}

/// Whether the call is given a key, so that the library does not look for one. A key of which
/// nothing is known may be `None`, and does not count.
fn is_given_a_key(call: &Invocation) -> bool {
    const KEY_OPTIONS: [&str; 2] = ["api_key", "apiKey"];
    let mut keys = call.keywords().filter(|(name, _)| KEY_OPTIONS.contains(&&**name));
    keys.any(|(_, key)| {
        !key.taint.is_empty() || key.texts().any(|text| !text.is_empty() && text != HOLE_TEXT)
    })
}
