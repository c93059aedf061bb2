//! Checks the values of a document against the `field` rule kind.

use soulsieve_matcher::{GaveUp, Pattern, PatternError};
use soulsieve_text::format::{Field, Value};

use crate::definition::{FieldDefinition, Format, Type};
use crate::regex_parser::RegexParser;

/// One `field` constraint, ready to run.
#[derive(Debug)]
pub struct FieldCheck {
    definition: FieldDefinition,
    pattern: Option<Pattern>,
}

impl FieldCheck {
    pub(super) fn new(
        definition: &FieldDefinition,
        parse: RegexParser,
    ) -> Result<Self, PatternError> {
        let pattern = definition.pattern.as_deref().map(parse).transpose()?;
        Ok(Self { definition: definition.clone(), pattern })
    }

    /// Each field below `root` that breaks a constraint, with what to say about it.
    pub fn breaches(&self, root: &Field) -> Result<Vec<(Field, String)>, GaveUp> {
        let mut breaches = Vec::new();
        for field in root.select(&self.definition.path) {
            if let Some(default_message) = self.violation(field.value())? {
                let detail = format!(
                    "`{}` {}",
                    field.path,
                    self.definition.message.as_ref().unwrap_or(&default_message)
                );
                breaches.push((field, detail));
            }
        }
        Ok(breaches)
    }

    /// What is wrong with the value, in words that follow the field's name. `None` if nothing is.
    fn violation(&self, value: Option<&Value>) -> Result<Option<String>, GaveUp> {
        let wanted = &self.definition;
        Ok(match value {
            None => wanted.required.then(|| "is missing".into()),
            Some(_) if wanted.forbidden => Some("is not allowed".into()),
            Some(value)
                if !wanted.types.is_empty()
                    && !wanted.types.iter().any(|kind| kind.holds(value)) =>
            {
                let names: Vec<_> = wanted.types.iter().map(|kind| kind.with_article()).collect();
                Some(format!(
                    "must be {}, but is of type {}",
                    names.join(" or "),
                    value.type_name()
                ))
            }
            Some(Value::String(text)) => self
                .string_violation(text)?
                .or_else(|| self.out_of_range(text.chars().count() as f64, " characters")),
            Some(Value::Array(items)) => self.out_of_range(items.len() as f64, " items"),
            Some(Value::Number(number)) => self.out_of_range(*number, ""),
            Some(_) => None,
        })
    }

    fn string_violation(&self, text: &str) -> Result<Option<String>, GaveUp> {
        let wanted = &self.definition;
        let mut matched = Ok(self.pattern.is_none());
        if let Some(pattern) = &self.pattern {
            pattern.search(text, |found| matched = found.map(|_| true));
        }
        if wanted.required && text.trim().is_empty() {
            return Ok(Some("is blank".into()));
        }
        if !matched? {
            return Ok(Some(format!(
                "must match `{}`",
                wanted.pattern.as_deref().unwrap_or_default()
            )));
        }
        if !wanted.one_of.is_empty() && !wanted.one_of.iter().any(|allowed| allowed == text) {
            return Ok(Some(format!("must be one of: {}", wanted.one_of.join(", "))));
        }
        let broken_format = wanted.format.filter(|format| !format.accepts(text));
        Ok(broken_format.map(|format| format.requirement().into()))
    }

    fn out_of_range(&self, amount: f64, unit: &str) -> Option<String> {
        let verb = if unit.is_empty() { "is" } else { "has" };
        match (self.definition.min, self.definition.max) {
            (Some(min), _) if amount < min => {
                Some(format!("{verb} {amount}{unit}; the least allowed is {min}"))
            }
            (_, Some(max)) if amount > max => {
                Some(format!("{verb} {amount}{unit}; the most allowed is {max}"))
            }
            _ => None,
        }
    }
}

impl Format {
    fn accepts(self, text: &str) -> bool {
        match self {
            Self::Semver => semver::Version::parse(text).is_ok(),
            Self::SemverRange => text.len() <= 256 && nodejs_semver::Range::parse(text).is_ok(),
            Self::LanguageTag => {
                text.len() <= 256
                    && language_tags::LanguageTag::parse(text).is_ok_and(|tag| tag.is_valid())
            }
        }
    }

    fn requirement(self) -> &'static str {
        match self {
            Self::Semver => "must be a semantic version, such as 1.0.0",
            Self::SemverRange => "must be a version range, such as >=1.2.0",
            Self::LanguageTag => "must be a BCP 47 language tag, such as en or pt-BR",
        }
    }
}

impl Type {
    fn holds(self, value: &Value) -> bool {
        match (self, value) {
            (Self::Integer, Value::Number(number)) => number.fract() == 0.0,
            _ => self.with_article().ends_with(value.type_name()),
        }
    }

    fn with_article(self) -> &'static str {
        match self {
            Self::String => "a string",
            Self::Number => "a number",
            Self::Integer => "an integer",
            Self::Boolean => "a boolean",
            Self::Array => "an array",
            Self::Object => "an object",
            Self::Null => "null",
        }
    }
}
