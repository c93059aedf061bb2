//! The protocols of model servers, and the versions and models of Ollama that messages name.

use semver::Version;

/// The models that are chosen before any other, the best first.
pub(crate) const RECOMMENDED: [&str; 3] = ["gemma3:4b", "qwen3:8b", "granite3.3:2b"];

/// Older versions of Ollama ignore `truncate: false`, and would cut a long prompt silently.
pub(crate) const OLDEST_SERVER: Version = Version::new(0, 12, 6);

/// The first version of Ollama that gives the probabilities of tokens.
pub(crate) const FIRST_WITH_LOGPROBS: Version = Version::new(0, 12, 11);

/// The protocol that a model server speaks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protocol {
    /// Ollama's own API.
    #[default]
    Ollama,
    /// The OpenAI-compatible API of llama.cpp, vLLM and LM Studio.
    OpenAi,
}
