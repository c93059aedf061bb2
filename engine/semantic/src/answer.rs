//! Reads a model's answers, however it wraps them.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use soulsieve_rules::pack::Answers;

use crate::plan::LETTERS;
use crate::server::{Reply, Token};

/// Unless the expected words have this share of a token's probability, the answer is not at that token.
/// It is small, since a model that would rather say "Neutral" still leans one way.
const LEAST_SHARE: f64 = 0.005;
/// What a plain answer counts as, where answers are ranked.
const SURE: f32 = 10.0;

/// A model's answer to a closed question.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Answer {
    /// The logarithm of the odds of the word that speaks for a finding.
    LogOdds(f32),
    /// Whether it said that word. The server gives no probabilities.
    Plain(bool),
}

impl Answer {
    pub(crate) fn score(self) -> f32 {
        match self {
            Self::LogOdds(odds) => odds,
            Self::Plain(true) => SURE,
            Self::Plain(false) => -SURE,
        }
    }

    pub(crate) fn passes(self, threshold: f32) -> bool {
        match self {
            Self::LogOdds(odds) => odds > threshold,
            Self::Plain(flags) => flags,
        }
    }

    pub(crate) fn read(reply: &Reply, answers: &Answers) -> Option<Self> {
        let thinks = reply.content.contains("<think>") || reply.content.is_empty();
        let was_cut = !reply.is_whole && reply.content.split_whitespace().nth(1).is_some();
        let said = said_in(after_thinking(&reply.content), answers).filter(|_| !was_cut);
        let token = match &reply.tokens[..] {
            [only] if !thinks => Some(only),
            tokens => {
                let thought = tokens.iter().rposition(|token| token.token.contains("</think>"));
                let is_answer =
                    |token: &&Token| said.is_some() && begins(&token.token, answers) == said;
                match thought {
                    Some(end) => tokens[end..].iter().find(is_answer),
                    None => tokens.iter().rfind(is_answer),
                }
            }
        };
        let odds = token.and_then(|token| log_odds(token, answers));
        odds.map(Self::LogOdds).or(said.map(Self::Plain))
    }
}

/// Whether an answer flags, if one stands alone at the start or at the end. One inside a sentence is
/// just a word.
fn said_in(content: &str, answers: &Answers) -> Option<bool> {
    let whole = |word: &str| side_of(word, answers, |answer, word| answer == word);
    let opening = content.trim_start().split([',', '.', '!', '\n']).next().and_then(whole);
    opening.or_else(|| whole(content.split_whitespace().next_back()?))
}

/// Whether the answer that a token begins flags. A long word is several tokens, of which the first decides.
fn begins(token: &str, answers: &Answers) -> Option<bool> {
    side_of(token, answers, |answer, token| answer.starts_with(token))
}

/// `None` if the text fits answers of both sides, or of neither.
fn side_of(text: &str, answers: &Answers, fits: fn(&str, &str) -> bool) -> Option<bool> {
    let text = text.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    let is_meant = |answer: &String| fits(&answer.to_lowercase(), &text);
    let flags = is_meant(&answers.flag);
    let passes = answers.pass.iter().any(is_meant);
    (flags != passes).then_some(flags)
}

/// A word that is not among the candidates is at most as likely as the last of them.
fn log_odds(token: &Token, answers: &Answers) -> Option<f32> {
    let candidates = || {
        let listed = token.top_logprobs.iter();
        listed.filter_map(|one| Some((begins(&one.token, answers), one.logprob?.exp())))
    };
    let share =
        |side| candidates().filter(|(is, _)| *is == Some(side)).map(|(_, share)| share).sum();
    let [flag, pass]: [f64; 2] = [true, false].map(share);
    let least = candidates().map(|(_, share)| share).fold(1.0, f64::min).max(1e-30);
    let is_telling = flag + pass >= LEAST_SHARE && candidates().count() > 1;
    is_telling.then(|| (flag.max(least) / pass.max(least)).ln() as f32)
}

/// The places of the letters that a reply names or nearly named, the likeliest first. A model may also
/// answer "None", and then there may be none.
pub(crate) fn letters_in(reply: &Reply) -> Option<Vec<usize>> {
    let place_of = |word: &str| LETTERS.find(word).filter(|_| word.len() == 1);
    let said = after_thinking(&reply.content);
    let mut places = Vec::new();
    if let [only] = &reply.tokens[..]
        && !said.is_empty()
    {
        places.extend(only.top_logprobs.iter().filter_map(|one| place_of(one.token.trim())));
    }
    let mut words = said.split(|c: char| !c.is_alphanumeric());
    if places.is_empty() {
        places.extend(words.clone().find_map(place_of));
    }
    (!places.is_empty() || words.any(|word| word.eq_ignore_ascii_case("none"))).then_some(places)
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

    fn odds(content: &str, tokens: &[&[(&str, f64)]]) -> Option<f32> {
        odds_for(&Answers::default(), content, tokens)
    }

    fn odds_for(answers: &Answers, content: &str, tokens: &[&[(&str, f64)]]) -> Option<f32> {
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
        Answer::read(&reply, answers).map(|answer| (answer.score().exp() * 100.0).round() / 100.0)
    }

    #[test]
    fn the_odds_add_up_spellings_at_the_answers_token() {
        assert_eq!(odds("Yes", &[&[("Yes", 0.4), (" yes", 0.2), ("No", 0.3)]]), Some(2.0));
        assert_eq!(odds("No", &[&[("No", 0.8), ("The", 0.2)]]), Some(0.25));
        assert_eq!(odds("Hard", &[&[("Hard", 0.9), ("No", 0.08), ("Yes", 0.02)]]), Some(0.25));
        assert_eq!(odds("The", &[&[("The", 0.999), ("No", 0.001)]]), None);
        assert_eq!(odds("<think>", &[&[("<think>", 0.6), ("No", 0.4)]]), None);
        let thought: [&[(&str, f64)]; 4] = [
            &[("<think>", 1.0)],
            &[("yes", 0.9), ("no", 0.1)],
            &[("</think>", 1.0)],
            &[("Yes", 0.6), ("No", 0.2)],
        ];
        assert_eq!(odds("<think>yes</think>Yes", &thought), Some(3.0));
        assert_eq!(odds("Answer: **no**.", &[]), Some(0.0));
        assert_eq!(odds("There is no doubt of it.", &[]), None);
    }

    #[test]
    fn a_named_answer_is_known_by_its_first_token() {
        let pass = vec!["Consistent".into(), "Neutral".into()];
        let answers = Answers { flag: "Contrary".into(), pass };
        let first = [("Contr", 0.4), ("Con", 0.3), (" neutral", 0.1), ("Cons", 0.1), ("*", 0.1)];
        assert_eq!(odds_for(&answers, "Contr", &[&first]), Some(2.0));
        assert_eq!(odds_for(&answers, "Neutral.", &[]), Some(0.0));
        assert_eq!(odds_for(&answers, "Con", &[]), None);
    }
}
