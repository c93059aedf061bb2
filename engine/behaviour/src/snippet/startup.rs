//! The commands in files that a system runs at start-up.

use crate::syntax::HOLE;

/// The shell commands of a start-up script, a crontab, a systemd unit or a property list.
pub(crate) fn commands_in(text: &str) -> String {
    if text.contains("<string>") {
        return arguments_of_property_list(text);
    }
    let is_a_unit =
        ["[Unit]", "[Service]", "[Desktop Entry]"].iter().any(|head| text.contains(head));
    text.lines().map(|line| command_in_line(line, is_a_unit)).collect::<Vec<_>>().join("\n")
}

fn arguments_of_property_list(text: &str) -> String {
    let arguments = text.split_once("ProgramArguments").map_or("", |(_, rest)| rest);
    let strings = arguments.split("</array>").next().unwrap_or_default().split("<string>").skip(1);
    let strings = strings
        .map(|rest| html_escape::decode_html_entities(rest.split("</").next().unwrap_or_default()));
    strings.map(|word| format!("'{}' ", word.replace('\'', ""))).collect()
}

fn command_in_line(line: &str, is_a_unit: bool) -> &str {
    let is_schedule =
        |field: &str| field.chars().all(|c| c.is_ascii_digit() || "*/,-".contains(c) || c == HOLE);
    let line = line.trim_start();
    let fields: Vec<&str> = line.splitn(6, ' ').collect();
    match (line.split_once('='), &fields[..]) {
        (Some((key, command)), _) if key.starts_with("Exec") => command,
        (_, [schedule @ .., command])
            if schedule.len() == 5 && schedule.iter().all(|field| is_schedule(field)) =>
        {
            command
        }
        _ if line.starts_with('@') => line.split_once(' ').map_or("", |(_, command)| command),
        _ if is_a_unit || line.starts_with('[') && line.ends_with(']') => "",
        _ => line,
    }
}
