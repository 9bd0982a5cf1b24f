//! "Did you mean" suggestions for misspelled names, and escaping of user text in messages.

const MAX_NAME_LENGTH: usize = 60;

/// A name that is not among the valid ones. The message is that of [`format_unknown_name`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", format_unknown_name(.category, .name, .known_names))]
pub struct UnknownNameError {
    /// The kind of thing that was named, such as `piece`.
    pub category: &'static str,
    pub name: String,
    pub known_names: Vec<String>,
}

/// Returns the entry of `known_names` that `name` is most likely a typo for, by edit distance.
pub fn find_closest_name<S: AsRef<str>>(
    name: &str,
    known_names: impl IntoIterator<Item = S>,
) -> Option<S> {
    if name.is_empty() || name.len() > MAX_NAME_LENGTH {
        return None;
    }
    let lowercase_name = name.to_lowercase();
    let distance = |candidate: &str| {
        let lowercase_candidate = candidate.to_lowercase();
        let edit_distance = strsim::osa_distance(&lowercase_name, &lowercase_candidate);
        let (shorter_length, longer_length) = (
            lowercase_name.len().min(lowercase_candidate.len()),
            lowercase_name.len().max(lowercase_candidate.len()),
        );
        let is_substring = shorter_length >= 3
            && (lowercase_candidate.contains(&lowercase_name)
                || lowercase_name.contains(&lowercase_candidate));
        (candidate != name && (edit_distance * 3 <= longer_length || is_substring))
            .then_some(edit_distance)
    };
    let scored = known_names
        .into_iter()
        .filter_map(|candidate| Some((distance(candidate.as_ref())?, candidate)));
    scored
        .min_by_key(|(edit_distance, _)| *edit_distance)
        .map(|(_, candidate)| candidate)
}

/// Formats the error for an unknown `name` of a `category`. It suggests the closest name, or else lists them all.
pub fn format_unknown_name<S: AsRef<str>>(
    category: &str,
    name: &str,
    known_names: impl IntoIterator<Item = S>,
) -> String {
    let known_names: Vec<S> = known_names.into_iter().collect();
    let known_names: Vec<&str> = known_names.iter().map(AsRef::as_ref).collect();
    let truncated_name: String = name.chars().take(MAX_NAME_LENGTH).collect();
    escape_control_characters(&match find_closest_name(name, &known_names) {
        Some(suggestion) => {
            format!("unknown {category} \"{truncated_name}\"; did you mean \"{suggestion}\"?")
        }
        None if known_names.is_empty() => {
            format!("unknown {category} \"{truncated_name}\"; there are none")
        }
        None => format!(
            "unknown {category} \"{truncated_name}\"; choose from: {}",
            known_names.join(", ")
        ),
    })
}

/// Returns `text` with the control characters that a terminal would interpret escaped.
pub fn escape_control_characters(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && !matches!(character, '\n' | '\t') {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Returns whether two names are equal, ignoring case.
pub fn is_same_name(first: &str, second: &str) -> bool {
    first.to_lowercase() == second.to_lowercase()
}
