//! Finds the servers that have one and the same model.

use super::{Client, Model, Preference};
use crate::Options;
use crate::error::{ServerError, ServerFault, Unaudited};

/// A model, and the servers that have it.
type Agreed = (Model, Vec<Client>);

/// The first working server decides the model. Also says why any other server is left out.
pub(crate) fn agree(
    clients: Vec<Client>,
    options: &Options,
    is_preferred: Preference<'_>,
) -> (Result<Agreed, Unaudited>, Vec<ServerError>) {
    let mut agreed: Option<Agreed> = None;
    let mut faults = Vec::new();
    for client in clients {
        let wanted =
            agreed.as_ref().map(|(model, _)| model.name.as_str()).or(options.model.as_deref());
        match (client.find_model(wanted, options.context_tokens, is_preferred), &mut agreed) {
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
