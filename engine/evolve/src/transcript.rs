//! Takes two things from a conversation: what the user said, and which steps the agent took. What
//! tools gave back, and what the agent made of that, is never kept.

use serde_json::Value;

use crate::{EvolveError, Fallible};

const USER: [&str; 2] = ["user", "human"];
/// A label that holds one of these words names the agent, or a tool.
const AGENT: [&str; 9] =
    ["assistant", "agent", "ai", "bot", "model", "system", "claude", "chatgpt", "gemini"];
const TOOL: [&str; 7] =
    ["tool", "function", "observation", "result", "results", "output", "stdout"];
/// How hosts open what a tool gave back: a fence, a prompt, a tag, brackets, JSON or a rule.
const OUTPUT_MARKS: [&str; 9] = ["```", "$ ", "<", "[", "{", "⎿", "⏺", "---", "==="];
const LONGEST_LABEL: usize = 40;
/// Claude Code's marks on lines that have the user's role, and that the user did not write.
const NOT_BY_THE_USER: [&str; 3] = ["isMeta", "isSidechain", "isCompactSummary"];
const MOST_STEPS: usize = 1_000;

#[derive(Debug, Default)]
pub struct Transcript {
    pub(crate) user_turns: Vec<String>,
    /// Such as `Read` or `git status`.
    pub(crate) steps: Vec<String>,
    /// How many turns were left out, because a tool's output may have forged them.
    pub(crate) doubtful_turns: usize,
}

impl Transcript {
    /// From a host's JSON lines, or from text whose turns start with a role and a colon.
    pub fn parse(text: &str) -> Fallible<Self> {
        let mut this = Self::default();
        let text = text.trim_start_matches('\u{FEFF}');
        if let Ok(messages) = serde_json::from_str::<Vec<Value>>(text) {
            this.read_json_lines(
                &Vec::from_iter(messages.iter().map(Value::to_string)).join("\n"),
            )?;
        } else if text.trim_start().starts_with('{') {
            this.read_json_lines(text)?;
        } else {
            this.read_plain(text);
        }
        this.user_turns.iter_mut().for_each(|turn| *turn = typed_part(turn));
        this.user_turns.retain(|turn| !turn.trim().is_empty());
        this.steps.drain(..this.steps.len().saturating_sub(MOST_STEPS));
        Ok(this)
    }

    /// Why it has nothing to learn from, if it has not.
    pub(crate) fn check_has_user_turn(&self) -> Fallible<()> {
        match self.doubtful_turns {
            _ if !self.user_turns.is_empty() => Ok(()),
            0 => Err(EvolveError::NoUserTurn),
            _ => Err(EvolveError::OnlyDoubtfulTurns),
        }
    }

    /// Whether the user said these words, whatever their case, spacing and marks.
    pub(crate) fn has_from_the_user(&self, quote: &str) -> bool {
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let quote = letters(quote);
        quote.len() >= 4 && self.user_turns.iter().any(|turn| letters(turn).contains(&quote))
    }

    fn read_plain(&mut self, text: &str) {
        let mut is_in_fence = false;
        let mut is_of_user = false;
        let mut is_in_output = false;
        let mut is_of_agent = false;
        // A tool's output can hold any line, also the end of its own fence and whole turns. Plain text
        // does not say where it ends, so from there on no author is known.
        let mut are_authors_known = true;
        for line in text.lines() {
            is_in_fence ^= line.matches("```").count() % 2 == 1;
            let labelled = line.split_once(':').filter(|(label, _)| label.len() <= LONGEST_LABEL);
            let (label, said) = labelled.unwrap_or_default();
            let label = label.to_lowercase();
            let words: Vec<&str> =
                label.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
            let names =
                |roles: &[&str]| words.len() <= 4 && words.iter().any(|word| roles.contains(word));
            let is_at_top = !is_in_fence && !line.starts_with([' ', '\t', '>']);
            let said = said.trim_start_matches(['*', ' ']);
            let opens_user = words.len() == 1 && names(&USER);
            // Within the agent's turn, any other label may be a tool's name.
            let is_a_stranger = is_of_agent && (1..=2).contains(&words.len()) && !opens_user;
            let is_marked = OUTPUT_MARKS.iter().any(|mark| line.trim_start().starts_with(mark));
            let opens_output = names(&TOOL)
                || is_of_agent && !opens_user && (is_a_stranger || is_marked)
                || !is_of_user && (is_in_fence || line.starts_with("$ "))
                || is_marked && mentions_a_tool(line);
            are_authors_known &= !opens_output;
            is_of_user &= are_authors_known;
            if opens_user && is_at_top && !is_in_output {
                is_of_agent = false;
                is_of_user = are_authors_known;
                self.user_turns.extend(is_of_user.then(|| said.to_owned()));
                self.doubtful_turns += usize::from(!is_of_user);
            } else if names(&TOOL) || names(&AGENT) {
                is_of_user = false;
                is_of_agent = true;
                if is_at_top {
                    is_in_output = names(&TOOL);
                    self.steps.extend(
                        step_of_command(said)
                            .filter(|_| matches!(words[..], ["tool"] | ["tool", "call"])),
                    );
                }
            } else if let Some(turn) = self.user_turns.last_mut().filter(|_| is_of_user) {
                turn.extend(["\n", line]);
            } else if let Some(command) = line.strip_prefix("$ ").filter(|_| !is_in_output) {
                self.steps.extend(step_of_command(command));
            }
        }
    }

    fn read_json_lines(&mut self, text: &str) -> Fallible<()> {
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let fault = |problem: String| EvolveError::TranscriptLine { line: number, problem };
            let entry: Value = serde_json::from_str(line).map_err(|error| {
                fault(format!("the JSON is broken at column {}", error.column()))
            })?;
            // Claude Code and OpenClaw wrap a message in `message`, and Codex in `payload`.
            let message =
                [&entry["message"], &entry["payload"]].into_iter().find(|inner| inner.is_object());
            let message = message.unwrap_or(&entry);
            let blocks = match (&message["content"], message["role"].as_str()) {
                (Value::Array(blocks), _) => &blocks[..],
                (text @ Value::String(_), _) => std::slice::from_ref(text),
                (_, Some("user")) => {
                    return Err(fault("`content` is neither text nor a list".into()));
                }
                _ => &[],
            };
            if message["role"] != "user" {
                let listed = message["tool_calls"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(|call| &call["function"]);
                let calls = blocks.iter().chain([message]).filter(|block| is_a_call(block));
                self.steps.extend(calls.chain(listed).filter_map(step_of_call));
            } else if NOT_BY_THE_USER.iter().all(|mark| entry[mark] != true)
                && entry["toolUseResult"].is_null()
            {
                self.user_turns.extend(blocks.iter().filter_map(typed_text));
            }
        }
        Ok(())
    }
}

fn mentions_a_tool(line: &str) -> bool {
    let mut words =
        line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).take(3);
    words.any(|word| TOOL.iter().any(|tool| tool.eq_ignore_ascii_case(word)))
}

fn typed_text(block: &Value) -> Option<String> {
    let is_text = matches!(block["type"].as_str(), Some("text" | "input_text"));
    block.as_str().or(block["text"].as_str().filter(|_| is_text)).map(str::to_owned)
}

/// Hosts put reminders and tools' output into the user's turn, in tags. What is in them can forge an end
/// tag, so only the text before the first tag and after the last is kept.
fn typed_part(turn: &str) -> String {
    let opens_a_tag = |&(at, _): &(usize, &str)| {
        let name = turn[at + 1..].split(['>', ' ']).next().unwrap_or_default();
        name.contains(['-', '_'])
            && name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-_".contains(&byte))
    };
    let Some((start, _)) = turn.match_indices('<').take(MOST_STEPS).find(opens_a_tag) else {
        return turn.to_owned();
    };
    let after = turn[start..].rsplit_once("</").and_then(|(_, rest)| rest.split_once('>'));
    format!("{}\n{}", &turn[..start], after.map_or("", |(_, typed)| typed))
}

fn is_a_call(block: &Value) -> bool {
    matches!(
        block["type"].as_str(),
        Some("tool_use" | "toolCall" | "function_call" | "custom_tool_call")
    )
}

/// The command that a call runs, or else its tool's name.
fn step_of_call(call: &Value) -> Option<String> {
    let given = if call["input"].is_null() { &call["arguments"] } else { &call["input"] };
    let parsed = given.as_str().and_then(|json| serde_json::from_str::<Value>(json).ok());
    let arguments = parsed.as_ref().unwrap_or(given);
    let command =
        [&arguments["command"], &arguments["cmd"]].into_iter().find_map(|command| match command {
            Value::Array(words)
                if words.get(1).is_some_and(|flag| flag == "-c" || flag == "-lc") =>
            {
                words.get(2)?.as_str().map(str::to_owned)
            }
            Value::Array(words) => {
                Some(Vec::from_iter(words.iter().filter_map(Value::as_str)).join(" "))
            }
            other => other.as_str().map(str::to_owned),
        });
    command
        .and_then(|command| step_of_command(&command))
        .or_else(|| step_of_command(call["name"].as_str()?))
}

/// A program and its subcommand. Arguments are left out, since they may be secrets.
fn step_of_command(command: &str) -> Option<String> {
    let command = command
        .strip_prefix("cd ")
        .and_then(|rest| rest.split_once("&&"))
        .map_or(command, |(_, rest)| rest);
    let mut words = command.split_whitespace().skip_while(|word| word.contains('='));
    let is_a_name = |word: &&str| {
        word.len() <= 32
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
    };
    let program = words.next()?.split('(').next()?.rsplit('/').next().filter(is_a_name)?;
    let is_a_subcommand = |word: &&str| {
        (2..=12).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    Some(
        words
            .next()
            .filter(is_a_subcommand)
            .map_or(program.to_owned(), |word| format!("{program} {word}")),
    )
}
