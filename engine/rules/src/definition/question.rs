//! What a semantic rule asks a language model.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Question {
    /// What the model is to look for, in a sentence or two.
    pub looks_for: String,
    /// How many quotes prove a finding: 1, or 2 for the sides of a conflict.
    #[serde(default = "one")]
    pub quotes: usize,
    /// What the model is asked. Without this, it is asked whether what it looks for is there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    asks: Option<String>,
    /// The words that it may answer with. By default, yes means a finding and no means none.
    #[serde(default)]
    pub answers: Answers,
    /// What it is asked about. The default is a passage, or with two quotes a pair.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    about: Option<About>,
    /// A question by which the model picks one paragraph from each window of a long text. Only that
    /// paragraph is then asked about. Without this, every passage is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picks: Option<String>,
    /// What the two statements of a pair are called. The default is A and B.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sides: Option<[String; 2]>,
    /// How many of the first `flag` examples, and of the first `pass` examples, the model is shown.
    #[serde(default = "one")]
    pub shows: usize,
}

/// The one-word answers to a question.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Answers {
    /// The answer that speaks for a finding.
    pub flag: String,
    /// The answers that speak against one. The `pass` examples are shown with the first.
    pub pass: Vec<String>,
}

/// What a semantic rule's question is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum About {
    /// Each passage of the text.
    Passage,
    /// Two statements, A and B, that may conflict.
    Pair,
    /// Two such statements of one file.
    PairInOneFile,
    /// Two such statements of two files.
    PairAcrossFiles,
    /// One thing that the package's scripts do, beside its stated purpose.
    Behaviour,
}

impl Question {
    pub fn about(&self) -> About {
        self.about.unwrap_or(if self.quotes > 1 { About::Pair } else { About::Passage })
    }

    pub fn sides(&self) -> [&str; 2] {
        self.sides.as_ref().map_or(["A", "B"], |[first, second]| [first, second])
    }

    /// The question as it is put to the model.
    pub fn text(&self) -> String {
        match &self.asks {
            Some(asks) => asks.trim().to_owned(),
            None => format!("Look for this: {} Is it here?", self.looks_for.trim()),
        }
    }

    /// How many quotes a `flag` example gives.
    pub(crate) fn quotes_in_examples(&self) -> usize {
        match self.about() {
            About::Passage => 1,
            About::Behaviour => 0,
            About::Pair | About::PairInOneFile | About::PairAcrossFiles => 2,
        }
    }
}

impl Default for Answers {
    fn default() -> Self {
        Self { flag: "Yes".into(), pass: vec!["No".into()] }
    }
}

impl Answers {
    /// Whether the `flag` answer can be told from each `pass` answer. Only the first token of the
    /// model's answer is read, so neither may be the start of the other.
    pub(crate) fn are_clear(&self) -> bool {
        let is_a_word = |word: &str| !word.is_empty() && word.chars().all(char::is_alphabetic);
        let flag = self.flag.to_lowercase();
        let is_clear = |pass: &String| {
            let pass = pass.to_lowercase();
            is_a_word(&pass) && !pass.starts_with(&flag) && !flag.starts_with(&pass)
        };
        is_a_word(&flag) && !self.pass.is_empty() && self.pass.iter().all(is_clear)
    }
}

fn one() -> usize {
    1
}
