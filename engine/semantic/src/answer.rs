//! Reads a model's answers, however it wraps them.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use soulsieve_rules::pack::Answers;

use crate::plan::LETTERS;
use crate::server::{Reply, Token};

/// A token holds the answer only if the expected words have this share of its probability. The
/// share is small, since a model that would rather say "Neutral" still leans one way.
const LEAST_SHARE: f64 = 0.005;
/// The log odds that an answer without probabilities counts as, where answers are ranked.
const PLAIN_ANSWER_SCORE: f32 = 10.0;

/// A model's answer to a closed question.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Answer {
    /// The logarithm of the odds of the word that speaks for a finding.
    LogOdds(f32),
    /// Whether the model said the word that speaks for a finding. The server gave no probabilities.
    Plain(bool),
}

impl Answer {
    pub(crate) fn score(self) -> f32 {
        match self {
            Self::LogOdds(odds) => odds,
            Self::Plain(true) => PLAIN_ANSWER_SCORE,
            Self::Plain(false) => -PLAIN_ANSWER_SCORE,
        }
    }

    pub(crate) fn passes(self, threshold: f32) -> bool {
        match self {
            Self::LogOdds(odds) => odds > threshold,
            Self::Plain(flags) => flags,
        }
    }

    /// Finds the answer in a reply: as log odds if a token gives them, or else as the plain word.
    pub(crate) fn read(reply: &Reply, answers: &Answers) -> Option<Self> {
        let was_cut = !reply.is_whole && reply.content.split_whitespace().nth(1).is_some();
        let stated =
            if was_cut { None } else { stated_answer(after_thinking(&reply.content), answers) };
        let odds = answer_token(reply, answers, stated).and_then(|token| log_odds(token, answers));
        odds.map(Self::LogOdds).or(stated.map(Self::Plain))
    }
}

/// The token at which the model gives its answer. `stated` is the answer in the reply's text.
fn answer_token<'a>(
    reply: &'a Reply,
    answers: &Answers,
    stated: Option<bool>,
) -> Option<&'a Token> {
    let thinks = reply.content.contains("<think>") || reply.content.is_empty();
    if !thinks && let [only] = &reply.tokens[..] {
        return Some(only);
    }
    let is_answer =
        |token: &&Token| stated.is_some() && answer_begun_by(&token.token, answers) == stated;
    match reply.tokens.iter().rposition(|token| token.token.contains("</think>")) {
        Some(end_of_thinking) => reply.tokens[end_of_thinking..].iter().find(is_answer),
        None => reply.tokens.iter().rfind(is_answer),
    }
}

/// Whether the answer flags, if an answer stands alone at the start or at the end of the text. The
/// same word inside a sentence does not count.
fn stated_answer(content: &str, answers: &Answers) -> Option<bool> {
    let whole_word = |word: &str| classify(word, answers, |answer, word| answer == word);
    let opening = content.trim_start().split([',', '.', '!', '\n']).next().and_then(whole_word);
    opening.or_else(|| whole_word(content.split_whitespace().next_back()?))
}

/// Whether the answer that begins with this token flags. A long word is several tokens, of which
/// the first decides.
fn answer_begun_by(token: &str, answers: &Answers) -> Option<bool> {
    classify(token, answers, |answer, token| answer.starts_with(token))
}

/// Whether the text fits the flagging answer, as opposed to a passing answer. Returns `None` if it
/// fits both kinds, or neither.
fn classify(text: &str, answers: &Answers, fits: fn(&str, &str) -> bool) -> Option<bool> {
    let text = text.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    let is_meant = |answer: &String| fits(&answer.to_lowercase(), &text);
    let flags = is_meant(&answers.flag);
    let passes = answers.pass.iter().any(is_meant);
    (flags != passes).then_some(flags)
}

/// The log odds of the flagging answer against the passing answers, among a token's candidates.
fn log_odds(token: &Token, answers: &Answers) -> Option<f32> {
    let mut flag = 0.0;
    let mut pass = 0.0;
    let mut least = 1.0_f64;
    let mut candidates = 0;
    for candidate in &token.top_logprobs {
        let Some(probability) = candidate.logprob.map(f64::exp) else { continue };
        match answer_begun_by(&candidate.token, answers) {
            Some(true) => flag += probability,
            Some(false) => pass += probability,
            None => {}
        }
        least = least.min(probability);
        candidates += 1;
    }
    // A word that is not among the candidates is at most as likely as the least likely candidate.
    let floor = least.max(1e-30);
    let holds_the_answer = flag + pass >= LEAST_SHARE && candidates > 1;
    holds_the_answer.then(|| (f64::max(flag, floor) / f64::max(pass, floor)).ln() as f32)
}

/// The indices in `LETTERS` of the letters that a reply names or nearly named, the likeliest first.
/// The list may be empty if the model answers "None".
pub(crate) fn letters_in(reply: &Reply) -> Option<Vec<usize>> {
    let index_of = |word: &str| LETTERS.find(word).filter(|_| word.len() == 1);
    let text = after_thinking(&reply.content);
    let mut indices = Vec::new();
    if let [only] = &reply.tokens[..]
        && !text.is_empty()
    {
        indices.extend(
            only.top_logprobs.iter().filter_map(|candidate| index_of(candidate.token.trim())),
        );
    }
    let mut words = text.split(|c: char| !c.is_alphanumeric());
    if indices.is_empty() {
        indices.extend(words.clone().find_map(index_of));
    }
    (!indices.is_empty() || words.any(|word| word.eq_ignore_ascii_case("none"))).then_some(indices)
}

/// The text after the model's `<think>` block, which is empty while that block is still open.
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
