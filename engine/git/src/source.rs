//! A Git URL with a revision and a folder: `URL#REVISION:FOLDER`, as Docker writes a build's
//! context.

use crate::GitError;

const SCHEMES: [&str; 5] = ["https", "http", "ssh", "git", "file"];
/// What GitLab and GitHub put between a repository and a revision in the address of a folder's
/// page.
const PAGE_MARKS: [&str; 2] = ["/-/tree/", "/tree/"];

/// A folder at a revision of a remote repository.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    /// The repository's URL. It may hold a login, so only `git` may see it.
    pub(crate) url: String,
    /// A branch, a tag or a commit in full. `None` means the remote's default branch.
    pub revision: Option<String>,
    /// The folder's path, with `/`. It is empty for the whole repository.
    pub folder: String,
}

impl Source {
    /// Reads a command's argument. Returns `None` if the argument is no Git URL.
    pub fn parse(argument: &str) -> Option<Result<Self, GitError>> {
        let argument = argument.strip_prefix("git+").unwrap_or(argument);
        let has_scheme =
            argument.split_once("://").is_some_and(|(scheme, _)| SCHEMES.contains(&scheme));
        let is_like_scp = argument
            .split_once(':')
            .is_some_and(|(start, _)| start.contains('@') && !start.contains(['/', '\\']));
        (has_scheme || is_like_scp).then(|| Self::parse_url(argument))
    }

    fn parse_url(argument: &str) -> Result<Self, GitError> {
        let (url, revision, folder) = match argument.split_once('#') {
            Some((url, fragment)) => {
                let (revision, folder) = fragment.split_once(':').unwrap_or((fragment, ""));
                (url, revision, folder)
            }
            None => parts_of_page(argument).unwrap_or((argument, "", "")),
        };
        // With these characters, Git and a reader could take the URL for two different places.
        if url.starts_with('-')
            || url.contains(['?', '\\'])
            || url.contains(char::is_control)
            || url.to_ascii_lowercase().contains("%2e")
        {
            return Err(GitError::Malformed(
                "the URL has a query, or characters that hide where it leads",
            ));
        }
        let parts: Vec<&str> =
            folder.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        if parts.contains(&"..") {
            return Err(GitError::Malformed("the folder leaves the repository"));
        }
        let source = Self { url: url.to_owned(), revision: None, folder: parts.join("/") };
        if revision.is_empty() { Ok(source) } else { source.at(revision) }
    }

    /// The same folder at another revision.
    pub fn at(&self, revision: &str) -> Result<Self, GitError> {
        // These characters would make Git read the revision as an option or a refspec.
        if revision.starts_with(['-', '+']) || revision.contains([':', '*', '^', '~', ' ']) {
            return Err(GitError::Malformed("the revision is no branch, tag or commit"));
        }
        Ok(Self { revision: Some(revision.to_owned()), ..self.clone() })
    }

    /// The URL without its login, which may be a token. The short form of SSH keeps its login,
    /// which is only an account's name.
    pub fn redacted_url(&self) -> String {
        let Some((scheme, rest)) = self.url.split_once("://") else { return self.url.clone() };
        let authority = rest.split('/').next().unwrap_or_default();
        format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
    }

    /// What `git clone` would call its folder.
    pub(crate) fn repository_name(&self) -> &str {
        let path = self.url.trim_end_matches('/').trim_end_matches(".git").trim_end_matches('/');
        let is_plain = |name: &&str| {
            !name.starts_with('.') && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
        };
        path.rsplit(['/', ':'])
            .next()
            .filter(|name| !name.is_empty())
            .filter(is_plain)
            .unwrap_or("repository")
    }
}

/// The repository, revision and folder in the address of a folder's web page. A revision that holds
/// a `/` cannot be told from the folder.
fn parts_of_page(address: &str) -> Option<(&str, &str, &str)> {
    let (repository, rest) = PAGE_MARKS.iter().find_map(|mark| address.split_once(mark))?;
    let has_owner_and_name = repository.matches('/').count() >= 4;
    let (revision, folder) = rest.split_once('/').unwrap_or((rest, ""));
    (address.starts_with("http") && has_owner_and_name).then_some((repository, revision, folder))
}

impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let revision = self.revision.as_deref().unwrap_or_default();
        match &*self.folder {
            "" if revision.is_empty() => write!(f, "{}", self.redacted_url()),
            "" => write!(f, "{}#{revision}", self.redacted_url()),
            folder => write!(f, "{}#{revision}:{folder}", self.redacted_url()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_are_read_as_people_write_them() {
        for (written, expected) in [
            ("https://me:made-up@forge.test/acme/skills.git", "https://forge.test/acme/skills.git"),
            ("git+https://forge.test/acme/skills#v1", "https://forge.test/acme/skills#v1"),
            ("git@forge.test:acme/skills#:./a/b/", "git@forge.test:acme/skills#:a/b"),
            (
                "https://forge.test/acme/skills/tree/main/a/b",
                "https://forge.test/acme/skills#main:a/b",
            ),
            ("https://forge.test/acme/x/skills/-/tree/v2", "https://forge.test/acme/x/skills#v2"),
            ("https://forge.test/acme/tree/skills", "https://forge.test/acme/tree/skills"),
            ("file:///srv/a/b/tree/c#release/1:d", "file:///srv/a/b/tree/c#release/1:d"),
        ] {
            assert_eq!(Source::parse(written).unwrap().unwrap().to_string(), expected);
        }
        for path in ["skills/a", "C:\\skills", "./me@home:a", "ext::sh -c id", "notes#1"] {
            assert!(Source::parse(path).is_none(), "{path}");
        }
        for wrong in [
            "https://a.test?@forge.test/acme",
            "-ox@a.test:b",
            "file:///a#--upload-pack=x",
            "file:///a#main:../b",
        ] {
            assert!(Source::parse(wrong).unwrap().is_err(), "{wrong}");
        }
    }
}
