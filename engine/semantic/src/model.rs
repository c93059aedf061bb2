//! Chooses a model that is installed, local and able to chat, and finds the servers that have it.

use std::collections::HashMap;

use semver::Version;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Options;
use super::ollama::Client;
use crate::error::{ServerError, ServerFault, Unaudited};

pub(crate) const RECOMMENDED: [&str; 2] = ["gemma3:4b", "qwen3:8b"];
/// Of other models, the one nearest in size to the recommended ones is taken.
const USUAL_BYTES: u64 = 4 << 30;
/// Older servers ignore `truncate: false`, and would cut a long package without a word.
pub(crate) const OLDEST_SERVER: Version = Version::new(0, 12, 6);
const DEFAULT_CONTEXT: usize = 4_096;

#[derive(Debug, Clone, Serialize)]
pub(super) struct Model {
    pub(super) name: String,
    pub(super) digest: String,
    /// In tokens. It stays the same for every request, since a change reloads the model.
    pub(super) context: usize,
}

#[derive(Deserialize)]
struct Versioned {
    version: String,
}

#[derive(Deserialize)]
struct Tags {
    models: Option<Vec<Installed>>,
}

#[derive(Deserialize)]
struct Installed {
    name: String,
    digest: String,
    #[serde(default)]
    size: u64,
    #[serde(default)]
    remote_host: String,
}

#[derive(Deserialize)]
struct Details {
    #[serde(default)]
    capabilities: Vec<String>,
    #[serde(default)]
    model_info: HashMap<String, Value>,
    #[serde(default)]
    remote_host: String,
}

/// A model, and the servers that have it.
type Agreed = (Model, Vec<Client>);

/// The first working server decides the model. Also says why any other server is left out.
pub(super) fn agree(
    clients: Vec<Client>,
    options: &Options,
) -> (Result<Agreed, Unaudited>, Vec<ServerError>) {
    let mut agreed: Option<Agreed> = None;
    let mut faults = Vec::new();
    for client in clients {
        let wanted =
            agreed.as_ref().map(|(model, _)| model.name.as_str()).or(options.model.as_deref());
        match (find(&client, wanted, options.context_tokens), &mut agreed) {
            (Err(why), _) => faults.push(why),
            (Ok(model), None) => agreed = Some((model, vec![client])),
            (Ok(model), Some((first, clients))) if model.digest == first.digest => {
                clients.push(client)
            }
            (Ok(model), Some(_)) => {
                faults.push(client.error(ServerFault::HasAnotherBuild(model.name)))
            }
        }
    }
    match agreed {
        Some(agreed) => (Ok(agreed), faults),
        None if faults.is_empty() => (Err(Unaudited::NoServer), faults),
        None => (Err(Unaudited::EveryServerFailed(faults)), Vec::new()),
    }
}

fn find(client: &Client, wanted: Option<&str>, context: usize) -> Result<Model, ServerError> {
    let Versioned { version } = client.look_up("api/version", None)?;
    if !Version::parse(&version).is_ok_and(|version| version >= OLDEST_SERVER) {
        return Err(client.error(ServerFault::TooOld { version }));
    }
    let tags: Tags = client.look_up("api/tags", None)?;
    let mut installed = tags.models.unwrap_or_default();
    let Some(wanted) = wanted else {
        installed.sort_by_key(|model| {
            (
                RECOMMENDED.iter().position(|name| *name == model.name).unwrap_or(usize::MAX),
                model.size.abs_diff(USUAL_BYTES),
            )
        });
        let usable = installed.iter().find_map(|model| inspect(client, model, context).ok());
        return usable.ok_or_else(|| client.error(ServerFault::NoChatModel));
    };
    let has_tag = wanted.rsplit('/').next().is_some_and(|name| name.contains(':'));
    let name = if has_tag { wanted.to_owned() } else { format!("{wanted}:latest") };
    match installed.iter().find(|model| model.name.eq_ignore_ascii_case(&name)) {
        Some(model) => inspect(client, model, context),
        None if has_cloud_name(&name) => Err(client.error(ServerFault::ModelRunsInTheCloud(name))),
        None => Err(client.error(ServerFault::LacksModel(name))),
    }
}

fn inspect(client: &Client, model: &Installed, context: usize) -> Result<Model, ServerError> {
    let name = &model.name;
    if has_cloud_name(name) || !model.remote_host.is_empty() {
        return Err(client.error(ServerFault::ModelRunsInTheCloud(name.clone())));
    }
    let details: Details = client.look_up("api/show", Some(json!({ "model": name })))?;
    if !details.remote_host.is_empty() {
        return Err(client.error(ServerFault::ModelRunsInTheCloud(name.clone())));
    } else if !details.capabilities.iter().any(|capability| capability == "completion") {
        return Err(client.error(ServerFault::ModelCannotChat(name.clone())));
    }
    let architecture =
        details.model_info.get("general.architecture").and_then(Value::as_str).unwrap_or_default();
    let limit =
        details.model_info.get(&format!("{architecture}.context_length")).and_then(Value::as_u64);
    let context = context.min(limit.map_or(DEFAULT_CONTEXT, |limit| limit as usize));
    Ok(Model { name: name.clone(), digest: model.digest.clone(), context })
}

fn has_cloud_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    [":cloud", "-cloud"].iter().any(|suffix| name.trim_end_matches(":latest").ends_with(suffix))
}
