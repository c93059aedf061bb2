//! Takes two things from a conversation: what the user said, and which steps the agent took. What
//! tools gave back, and what the agent made of that, is never kept.

use serde_json::Value;

use crate::{EvolveError, Result};

const USER_LABELS: [&str; 2] = ["user", "human"];
/// A label that holds one of these words names the agent.
const AGENT_LABELS: [&str; 9] =
    ["assistant", "agent", "ai", "bot", "model", "system", "claude", "chatgpt", "gemini"];
/// A label that holds one of these words names a tool.
const TOOL_LABELS: [&str; 7] =
    ["tool", "function", "observation", "result", "results", "output", "stdout"];
/// How hosts open what a tool gave back: a fence, a prompt, a tag, brackets, JSON or a rule.
const OUTPUT_MARKS: [&str; 9] = ["```", "$ ", "<", "[", "{", "⎿", "⏺", "---", "==="];
const LONGEST_LABEL: usize = 40;
/// Claude Code's marks on lines that have the user's role, and that the user did not write.
const NOT_BY_THE_USER: [&str; 3] = ["isMeta", "isSidechain", "isCompactSummary"];
const MOST_STEPS: usize = 1_000;

/// What the user said in a conversation, and which steps the agent took.
#[derive(Debug, Default)]
pub struct Transcript {
    pub(crate) user_turns: Vec<String>,
    /// The tools and commands that the agent ran, such as `Read` or `git status`.
    pub(crate) steps: Vec<String>,
    /// How many turns were left out, because a tool's output may have forged them.
    pub(crate) doubtful_turns: usize,
}

impl Transcript {
    /// Reads a host's JSON lines, or text whose turns start with a role and a colon.
    pub fn parse(text: &str) -> Result<Self> {
        let mut transcript = Self::default();
        let text = text.trim_start_matches('\u{FEFF}');
        if let Ok(messages) = serde_json::from_str::<Vec<Value>>(text) {
            let lines: Vec<String> = messages.iter().map(Value::to_string).collect();
            transcript.read_json_lines(&lines.join("\n"))?;
        } else if text.trim_start().starts_with('{') {
            transcript.read_json_lines(text)?;
        } else {
            transcript.read_plain(text);
        }
        for turn in &mut transcript.user_turns {
            *turn = typed_part(turn);
        }
        transcript.user_turns.retain(|turn| !turn.trim().is_empty());
        transcript.steps.drain(..transcript.steps.len().saturating_sub(MOST_STEPS));
        Ok(transcript)
    }

    /// Fails if the transcript has no turn of the user to learn from.
    pub(crate) fn check_has_user_turn(&self) -> Result<()> {
        if !self.user_turns.is_empty() {
            Ok(())
        } else if self.doubtful_turns == 0 {
            Err(EvolveError::NoUserTurn)
        } else {
            Err(EvolveError::OnlyDoubtfulTurns)
        }
    }

    /// Whether the user said these words, whatever their case, spacing and marks.
    pub(crate) fn user_said(&self, quote: &str) -> bool {
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let quote = letters(quote);
        quote.len() >= 4 && self.user_turns.iter().any(|turn| letters(turn).contains(&quote))
    }

    fn read_plain(&mut self, text: &str) {
        let mut is_in_fence = false;
        let mut is_user_turn = false;
        let mut is_in_output = false;
        let mut is_agent_turn = false;
        // A tool's output can hold any line, also the end of its own fence and whole turns. Plain
        // text does not say where it ends, so from there on no author is known.
        let mut are_authors_known = true;
        for line in text.lines() {
            is_in_fence ^= line.matches("```").count() % 2 == 1;
            let labelled = line.split_once(':').filter(|(label, _)| label.len() <= LONGEST_LABEL);
            let (label, content) = labelled.unwrap_or_default();
            let label = label.to_lowercase();
            let words: Vec<&str> =
                label.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
            let label_names =
                |roles: &[&str]| words.len() <= 4 && words.iter().any(|word| roles.contains(word));
            let is_at_top = !is_in_fence && !line.starts_with([' ', '\t', '>']);
            let content = content.trim_start_matches(['*', ' ']);
            let opens_user = words.len() == 1 && label_names(&USER_LABELS);
            // Within the agent's turn, any other label may be a tool's name.
            let is_unknown_label = is_agent_turn && (1..=2).contains(&words.len()) && !opens_user;
            let is_marked = OUTPUT_MARKS.iter().any(|mark| line.trim_start().starts_with(mark));
            let opens_output = label_names(&TOOL_LABELS)
                || is_agent_turn && !opens_user && (is_unknown_label || is_marked)
                || !is_user_turn && (is_in_fence || line.starts_with("$ "))
                || is_marked && mentions_a_tool(line);
            are_authors_known &= !opens_output;
            is_user_turn &= are_authors_known;
            if opens_user && is_at_top && !is_in_output {
                is_agent_turn = false;
                is_user_turn = are_authors_known;
                if is_user_turn {
                    self.user_turns.push(content.to_owned());
                } else {
                    self.doubtful_turns += 1;
                }
            } else if label_names(&TOOL_LABELS) || label_names(&AGENT_LABELS) {
                is_user_turn = false;
                is_agent_turn = true;
                if is_at_top {
                    is_in_output = label_names(&TOOL_LABELS);
                    if matches!(words[..], ["tool"] | ["tool", "call"]) {
                        self.steps.extend(step_of_command(content));
                    }
                }
            } else if is_user_turn && let Some(turn) = self.user_turns.last_mut() {
                turn.extend(["\n", line]);
            } else if !is_in_output && let Some(command) = line.strip_prefix("$ ") {
                self.steps.extend(step_of_command(command));
            }
        }
    }

    fn read_json_lines(&mut self, text: &str) -> Result<()> {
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
    words.any(|word| TOOL_LABELS.iter().any(|tool| tool.eq_ignore_ascii_case(word)))
}

fn typed_text(block: &Value) -> Option<String> {
    let is_text = matches!(block["type"].as_str(), Some("text" | "input_text"));
    block.as_str().or(block["text"].as_str().filter(|_| is_text)).map(str::to_owned)
}

/// The part of a turn that the user typed. Hosts put reminders and tools' output into the user's
/// turn, in tags. The content of a tag can forge an end tag, so only the text before the first tag
/// and after the last is kept.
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
    let command = [&arguments["command"], &arguments["cmd"]].into_iter().find_map(command_line);
    command
        .and_then(|command| step_of_command(&command))
        .or_else(|| step_of_command(call["name"].as_str()?))
}

/// The command line in a call's argument, which is a string or a list of words.
fn command_line(command: &Value) -> Option<String> {
    let Value::Array(words) = command else { return command.as_str().map(str::to_owned) };
    let runs_a_shell = words.get(1).is_some_and(|flag| flag == "-c" || flag == "-lc");
    if runs_a_shell {
        return words.get(2)?.as_str().map(str::to_owned);
    }
    let words: Vec<&str> = words.iter().filter_map(Value::as_str).collect();
    Some(words.join(" "))
}

/// A command's program and subcommand. Arguments are left out, since they may be secrets.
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
    match words.next().filter(is_a_subcommand) {
        Some(word) => Some(format!("{program} {word}")),
        None => Some(program.to_owned()),
    }
}
