//! Compares a folder with a published list of SHA-256 sums.

use soulsieve_package::normalise;

use crate::state::{Item, Items, differences};
use crate::{Difference, Edit, IntegrityError, Result, State};

/// Compares the files with `list`, which is the output of `sha256sum` or `shasum -a 256`, with or
/// without `--tag`. `own_path` is where the list lies in the package, if it does.
pub(crate) fn compare_with_checksums(
    state: &State,
    list: &str,
    own_path: Option<&str>,
) -> Result<Vec<Difference>> {
    let mut listed = Items::new();
    let lines = (1..)
        .zip(list.lines())
        .filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'));
    for (number, line) in lines {
        let (sha256, path) = parse(line.trim()).ok_or(IntegrityError::NotAChecksum(number))?;
        let (path, None) = normalise(path) else {
            return Err(IntegrityError::ChecksumOutside(number));
        };
        let item = Item::File { sha256: sha256.to_ascii_lowercase(), mode: 0 };
        if listed.insert(path, item.clone()).is_some_and(|earlier| earlier != item) {
            return Err(IntegrityError::SecondChecksum(number));
        }
    }
    if listed.is_empty() {
        return Err(IntegrityError::NoChecksums);
    }
    let mut found = differences(&listed, &state.items);
    found.retain(|difference| Some(&*difference.path) != own_path);
    // Memory that the publisher listed is part of what was published.
    for difference in &mut found {
        difference.expected &= difference.change == Edit::Added;
    }
    Ok(found)
}

/// Splits a line into its sum and its path.
fn parse(line: &str) -> Option<(&str, &str)> {
    let (sum, path) = match line.strip_prefix("SHA256 (") {
        Some(tagged) => tagged.rsplit_once(") = ").map(|(path, sum)| (sum, path))?,
        None => line
            .split_once([' ', '\t'])
            .map(|(sum, path)| (sum, path.strip_prefix([' ', '*']).unwrap_or(path)))?,
    };
    (sum.len() == 64 && sum.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some((sum, path))
}
