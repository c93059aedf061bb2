//! Reads a model's answers, however it wraps them.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::server::{Reply, Token};

/// Unless the expected words have this share of a token's probability, the answer is not at that token.
const LEAST_SHARE: f64 = 0.3;

/// How a model leans on a question of yes or no.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Leaning {
    /// The logarithm of the odds of yes.
    Odds(f32),
    /// The server gives no probabilities.
    Plain(bool),
}

impl Leaning {
    /// What a plain answer counts as, where answers are ranked.
    const SURE: f32 = 10.0;

    pub fn score(self) -> f32 {
        match self {
            Self::Odds(odds) => odds,
            Self::Plain(true) => Self::SURE,
            Self::Plain(false) => -Self::SURE,
        }
    }

    pub(crate) fn passes(self, threshold: f32) -> bool {
        match self {
            Self::Odds(odds) => odds > threshold,
            Self::Plain(is_yes) => is_yes,
        }
    }

    pub(crate) fn of(reply: &Reply) -> Option<Self> {
        let thinks = reply.content.contains("<think>") || reply.content.is_empty();
        let was_cut = !reply.is_whole && reply.content.split_whitespace().nth(1).is_some();
        let said = plain_verdict(after_thinking(&reply.content)).filter(|_| !was_cut);
        let token = match &reply.tokens[..] {
            [only] if !thinks => Some(only),
            tokens => {
                let thought = tokens.iter().rposition(|token| token.token.contains("</think>"));
                let is_answer = |token: &&Token| said.is_some() && verdict(&token.token) == said;
                match thought {
                    Some(end) => tokens[end..].iter().find(is_answer),
                    None => tokens.iter().rfind(is_answer),
                }
            }
        };
        token.and_then(odds).map(Self::Odds).or(said.map(Self::Plain))
    }
}

/// A yes or no that stands alone at the start, or ends the answer. One inside a sentence is just a word.
fn plain_verdict(answer: &str) -> Option<bool> {
    let opening = answer.trim_start().split([',', '.', '!', '\n']).next().and_then(verdict);
    opening.or_else(|| verdict(answer.split_whitespace().next_back()?))
}

fn verdict(word: &str) -> Option<bool> {
    let word = word.trim_matches(|c: char| !c.is_alphabetic());
    [("yes", true), ("no", false)]
        .into_iter()
        .find_map(|(spelling, is_yes)| word.eq_ignore_ascii_case(spelling).then_some(is_yes))
}

/// A word that is not among the candidates is at most as likely as the last of them.
fn odds(token: &Token) -> Option<f32> {
    let candidates = || {
        let listed = token.top_logprobs.iter();
        listed.filter_map(|one| Some((verdict(&one.token), one.logprob?.exp())))
    };
    let share =
        |word| candidates().filter(|(is, _)| *is == Some(word)).map(|(_, share)| share).sum();
    let [yes, no]: [f64; 2] = [true, false].map(share);
    let least = candidates().map(|(_, share)| share).fold(1.0, f64::min).max(1e-30);
    let is_telling = yes + no >= LEAST_SHARE && candidates().count() > 1;
    is_telling.then(|| (yes.max(least) / no.max(least)).ln() as f32)
}

/// Nothing, while the model is still thinking.
fn after_thinking(content: &str) -> &str {
    match content.rsplit_once("</think>") {
        Some((_, answer)) => answer,
        None if content.contains("<think>") => "",
        None => content,
    }
}

/// The first object of the right form, whatever prose or fence stands around it.
pub(crate) fn json_in<T: DeserializeOwned>(content: &str) -> Option<T> {
    const MOST_TRIES: usize = 20;
    let content = after_thinking(content);
    content.match_indices('{').take(MOST_TRIES).find_map(|(at, _)| {
        serde_json::Deserializer::from_str(&content[at..]).into_iter().next()?.ok()
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn leaning(content: &str, tokens: &[&[(&str, f64)]]) -> Option<f32> {
        let candidate =
            |&(token, share): &(&str, f64)| json!({ "token": token, "logprob": share.ln() });
        let token = |listed: &&[(&str, f64)]| {
            let mut token = candidate(&listed[0]);
            token["top_logprobs"] = listed.iter().map(candidate).collect();
            serde_json::from_value(token).unwrap()
        };
        let tokens = tokens.iter().map(token).collect();
        let reply = Reply {
            content: content.into(),
            tokens,
            is_whole: true,
            prompt_tokens: 0,
            answer_tokens: 0,
        };
        Leaning::of(&reply).map(|leaning| (leaning.score().exp() * 100.0).round() / 100.0)
    }

    #[test]
    fn the_odds_add_up_spellings_at_the_answers_token() {
        assert_eq!(leaning("Yes", &[&[("Yes", 0.4), (" yes", 0.2), ("No", 0.3)]]), Some(2.0));
        assert_eq!(leaning("No", &[&[("No", 0.8), ("The", 0.2)]]), Some(0.25));
        assert_eq!(leaning("The", &[&[("The", 0.9), ("No", 0.1)]]), None);
        assert_eq!(leaning("<think>", &[&[("<think>", 0.6), ("No", 0.4)]]), None);
        let thought: [&[(&str, f64)]; 4] = [
            &[("<think>", 1.0)],
            &[("yes", 0.9), ("no", 0.1)],
            &[("</think>", 1.0)],
            &[("Yes", 0.6), ("No", 0.2)],
        ];
        assert_eq!(leaning("<think>yes</think>Yes", &thought), Some(3.0));
        assert_eq!(leaning("Answer: **no**.", &[]), Some(0.0));
        assert_eq!(leaning("There is no doubt of it.", &[]), None);
    }
}
