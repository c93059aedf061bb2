//! The local model, as `evolve` reads transcripts with it.

use std::sync::OnceLock;

use serde_json::Value;
use soulsieve_evolve::{Reader, Turns};
use soulsieve_semantic::{LocalModel, Message, Options, one_line};

use crate::audit::print_model_choice;

/// Reads transcripts with the local model. It connects on first use, since most operations need no
/// model.
pub struct ModelReader {
    options: Options,
    model: OnceLock<LocalModel>,
}

impl ModelReader {
    pub fn new(mut options: Options) -> Self {
        // The model's answers quote the user and are not masked yet, so they must not be cached.
        options.cache_folder = None;
        Self { options, model: OnceLock::new() }
    }

    fn model(&self) -> Result<&LocalModel, String> {
        if let Some(model) = self.model.get() {
            return Ok(model);
        }
        let connection = LocalModel::connect(&self.options).map_err(|error| error.to_string())?;
        let model = connection.model.map_err(|why| why.to_string())?;
        print_model_choice(&connection.notes, self.options.model.is_none().then(|| model.name()));
        Ok(self.model.get_or_init(|| model))
    }
}

impl Reader for ModelReader {
    fn fill(&self, turns: &Turns, schema: &Value) -> Result<Value, String> {
        let model = self.model()?;
        let sanitise = |text: &str| text.lines().map(one_line).collect::<Vec<_>>().join("\n");
        let messages: Vec<Message> =
            turns.iter().map(|(role, text)| Message { role, content: sanitise(text) }).collect();
        model
            .fill(&Vec::from_iter(&messages), schema, &mut model.account())
            .map_err(|why| why.to_string())
    }
}
