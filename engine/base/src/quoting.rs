//! The spelling of texts inside digests and fingerprints.
//!
//! Users have stored those, so this never changes, whatever Rust's `Debug` may come to print.

/// In double quotes, with backslash escapes.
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

/// `Some(spelled)` or `None`.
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
