//! Masks whatever stands where a key would, in addresses and command lines.
//!
//! An inventory is handed to outsiders, so this does not wait for a rule to say that a value is a
//! secret.

use crate::spec::is_a_commit;

const MASK: &str = "****";
const SHORTEST_TOKEN: usize = 20;
/// The last word of the name of an option, a variable or a header that takes a key.
const KEY_ENDINGS: [&str; 10] = [
    "key",
    "token",
    "secret",
    "pass",
    "password",
    "pwd",
    "-pat",
    "_pat",
    "authorization",
    "bearer",
];

/// The URL without its login, its query, and any part of its path that looks random.
pub fn url_without_keys(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let authority = rest.split('/').next().unwrap_or_default();
    // A password may hold a `/`. Then what follows the first `:` is no port.
    let has_a_password =
        authority.split_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_err());
    let login = authority.rfind('@').or_else(|| rest.find('@').filter(|_| has_a_password));
    let rest = &rest[login.map_or(0, |at| at + 1)..];
    let (located, fragment) = rest.split_at(rest.find('#').unwrap_or(rest.len()));
    let path = located.split('?').next().unwrap_or_default().split('/');
    let path: Vec<&str> = path.map(|part| if looks_random(part) { MASK } else { part }).collect();
    format!("{scheme}://{}{fragment}", path.join("/"))
}

fn looks_random(part: &str) -> bool {
    let changes = part
        .as_bytes()
        .windows(2)
        .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
    part.len() >= SHORTEST_TOKEN
        && !is_a_commit(part)
        && !part.contains(['.', '@'])
        && changes.count() >= 4
}

/// The command line with its keys masked. A reference to a variable is no key, and stays.
pub fn command_without_keys(line: &str) -> String {
    let takes_a_key = |name: &str| {
        let name = name.trim_end_matches(['"', '\'', ':']).to_ascii_lowercase();
        KEY_ENDINGS.iter().any(|ending| name.ends_with(ending))
    };
    let is_a_key = |value: &str| {
        !value.is_empty()
            && !value.starts_with(['$', '-', '<'])
            && !value.eq_ignore_ascii_case("bearer")
    };
    let mut follows_key_name = false;
    let mut words = Vec::new();
    for word in line.split(' ') {
        let mut separators = word.match_indices(['=', ':']).map(|(at, _)| at);
        let shown = if word.contains("://") {
            url_without_keys(word)
        } else if follows_key_name && is_a_key(word) {
            MASK.to_owned()
        } else if let Some(at) =
            separators.find(|&at| takes_a_key(&word[..at]) && is_a_key(&word[at + 1..]))
        {
            format!("{}{MASK}", &word[..=at])
        } else {
            word.to_owned()
        };
        follows_key_name = takes_a_key(word)
            && (word.starts_with('-')
                || word.ends_with(':')
                || word.to_ascii_lowercase().ends_with("bearer"));
        words.push(shown);
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::command_without_keys;

    #[test]
    fn what_stands_where_a_key_would_is_taken_out() {
        for (line, shown) in [
            (
                "srv --token=abc --api-key abc --key $KEY",
                "srv --token=**** --api-key **** --key $KEY",
            ),
            (
                "srv -e DB_PASS=abc --header Authorization: Bearer abc",
                "srv -e DB_PASS=**** --header Authorization: Bearer ****",
            ),
            (
                "https://ada:a/b@yard.test:8/s/Kq81mXv03LpQw7Rt5Yb2c/mcp?key=abc",
                "https://yard.test:8/s/****/mcp",
            ),
            ("git+https://yard.test:8/a.git@v1#egg=a", "git+https://yard.test:8/a.git@v1#egg=a"),
        ] {
            assert_eq!(command_without_keys(line), shown);
        }
    }
}
