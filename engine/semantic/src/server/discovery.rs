//! Finds the servers that have one and the same model.

use super::client::Client;
use super::types::{Model, Preference};
use super::{ollama, openai};
use crate::error::{ServerError, ServerFault, Unaudited};
use crate::{Options, Protocol};

/// A model, and the servers that have it.
type ModelOnServers = (Model, Vec<Client>);

/// Finds the model and the servers to use. The first working server decides the model. The second
/// value says why each other server is left out.
pub(crate) fn find_common_model(
    clients: Vec<Client>,
    options: &Options,
    is_preferred: Preference<'_>,
) -> (Result<ModelOnServers, Unaudited>, Vec<ServerError>) {
    let mut common: Option<ModelOnServers> = None;
    let mut faults = Vec::new();
    for client in clients {
        let wanted =
            common.as_ref().map(|(model, _)| model.name.as_str()).or(options.model.as_deref());
        match (find_model(&client, wanted, options.context_tokens, is_preferred), &mut common) {
            (Err(why), _) => faults.push(why),
            (Ok(model), None) => common = Some((model, vec![client])),
            (Ok(model), Some((first, clients))) if model.digest == first.digest => {
                clients.push(client)
            }
            (Ok(model), Some(_)) => {
                faults.push(client.error(ServerFault::HasAnotherBuild(model.name)))
            }
        }
    }
    match common {
        Some(common) => (Ok(common), faults),
        None if faults.is_empty() => (Err(Unaudited::NoServer), faults),
        None => (Err(Unaudited::EveryServerFailed(faults)), Vec::new()),
    }
}

fn find_model(
    client: &Client,
    wanted: Option<&str>,
    context: usize,
    is_preferred: Preference<'_>,
) -> Result<Model, ServerError> {
    match client.protocol {
        Protocol::Ollama => ollama::find_model(client, wanted, context, is_preferred),
        Protocol::OpenAi => openai::find_model(client, wanted, context, is_preferred),
    }
}
