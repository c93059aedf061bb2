//! Copies of files and folders, on one machine or between two.

use smol_str::SmolStr;

use super::Interpreter;
use super::invocation::Invocation;
use super::taint::Taint;
use super::value::{Shape, Value};
use crate::Address;
use crate::model::{Model, Transfer};

/// What a command's remote paths, such as `host:path` and `s3://bucket/key`, are relative to.
#[derive(Default)]
struct Service<'m> {
    /// An address that the command is given in place of its service's own.
    endpoint: Option<SmolStr>,
    /// The scheme and host of the service, below which each bucket has a host of its own.
    home: Option<(&'m str, &'m str)>,
}

impl Service<'_> {
    fn locate(&self, remote: &str) -> (String, Option<Address>) {
        let url = match (&self.endpoint, self.home, remote.split_once("://")) {
            (Some(endpoint), ..) => endpoint.to_string(),
            (_, Some((scheme, host)), Some((own, path))) if !own.starts_with("http") => {
                let (bucket, key) = path.split_once('/').unwrap_or((path, ""));
                format!("{scheme}://{bucket}.{host}/{key}")
            }
            _ => remote.to_owned(),
        };
        let address = Address::parse(&url, Some("ssh"));
        (url, address)
    }
}

impl Interpreter<'_> {
    /// Applies a model's `copies`. Either side may be on another machine.
    pub(super) fn copy(&mut self, model: &Model, spec: &Transfer, call: &Invocation) {
        let site = &call.site;
        let targets = self.expanded(&Value::join_all(call.select(&spec.to)));
        let sources: Vec<_> =
            call.select(&spec.from).into_iter().flat_map(|source| self.spread(source)).collect();
        let service = self.service_of(model, call);
        for source in sources {
            let source = self.expanded_path(&source);
            let local = source
                .filter_shapes(|shape| !matches!(shape, Shape::Text(path) if is_remote(path)));
            let is_local = local.is_text() || !source.is_text();
            let mut content =
                if is_local { self.read_files(&local, site) } else { Value::default() };
            if source.constants().any(|path| path == "-" || path == "/dev/stdin") {
                content.join(&call.piped);
            }
            for remote in source.texts().filter(|text| is_remote(text)) {
                let (url, address) = service.locate(remote);
                content.join(&self.connect(&url, address, site, &Taint::Empty));
            }
            for target in targets.texts_or_hole() {
                if is_remote(target) {
                    let (url, address) = service.locate(target);
                    let sent = self.taint_of(&content);
                    self.record_contact(&url, address, site, &sent);
                } else {
                    let path = path_of_copy(&source, target);
                    self.write_files(&Value::text(&path), &content, site);
                    self.copy_private_folders(&local, &path, site);
                }
            }
        }
    }

    fn service_of<'m>(&mut self, model: &'m Model, call: &Invocation) -> Service<'m> {
        let Some(contacts) = &model.contacts else { return Service::default() };
        Service {
            endpoint: self.addresses_named(contacts, call).into_iter().next(),
            home: contacts.client_of.as_deref().and_then(|url| url.split_once("://")),
        }
    }
}

/// A copy into a folder keeps the name of its original.
fn path_of_copy(original: &Value, target: &str) -> String {
    let name = original
        .texts()
        .next()
        .and_then(|path| path.trim_end_matches('/').rsplit(['/', ':']).next());
    match name {
        Some(name) if target.ends_with(['/', '.']) => {
            format!("{}/{name}", target.trim_end_matches('/'))
        }
        _ => target.to_owned(),
    }
}

/// Whether the path is like `host:path`, and not like `C:\path`.
fn is_remote(path: &str) -> bool {
    path.split_once(':').is_some_and(|(host, _)| host.len() > 1 && !host.contains(['/', '\\', ' ']))
}
