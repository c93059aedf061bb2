//! The spelling of texts inside digests and fingerprints.
//!
//! Users have stored digests and fingerprints, so this spelling must never change, even if Rust's
//! `Debug` output does.

/// Puts `text` in double quotes, with backslash escapes.
pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '\'' => quoted.push(c),
            _ => quoted.extend(c.escape_debug()),
        }
    }
    quoted + "\""
}

/// Spells an option as `Some(spelled)` or `None`.
pub fn optional(spelled: Option<impl AsRef<str>>) -> String {
    match spelled {
        Some(spelled) => format!("Some({})", spelled.as_ref()),
        None => "None".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spelling_is_the_released_one() {
        let spelled = optional(Some(quoted("it's \"é\"\\\n\u{301}\u{200b}")));
        assert_eq!(spelled, r#"Some("it's \"é\"\\\n\u{301}\u{200b}")"#);
    }
}
