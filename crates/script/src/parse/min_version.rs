//! Parses `rules.needs`, the minimum version of luamino that a ruleset requires.

use mlua::Table;

use super::value_node::{ParseResult, ValueNode};

const CURRENT_VERSION: &str = env!("CARGO_PKG_VERSION");

pub(super) fn parse_min_version(node: &ValueNode) -> ParseResult<String> {
    let create_error = || node.create_type_error("a version of luamino in quotes, such as \"0.1\"");
    let min_version = node.parse_label().map_err(|_| create_error())?;
    parse_version(&min_version).ok_or_else(create_error)?;
    node.add_context(describe_version_mismatch(&min_version).map_or(Ok(min_version), Err))
}

/// Returns an error message if `rules` require a later version. Works even if they did not finish loading.
pub(crate) fn find_version_error(rules: &Table) -> Option<String> {
    describe_version_mismatch(&rules.raw_get::<String>("needs").ok()?)
}

fn describe_version_mismatch(min_version: &str) -> Option<String> {
    (parse_version(min_version)? > parse_version(CURRENT_VERSION)?).then(|| {
        format!("these rules need luamino {min_version} or later, and this is {CURRENT_VERSION}")
    })
}

/// Parses `major.minor.patch`. Omitted components are 0.
fn parse_version(version: &str) -> Option<[u32; 3]> {
    let mut numbers = [0; 3];
    for (index, part) in version.trim().split('.').enumerate() {
        *numbers.get_mut(index)? = part.parse().ok()?;
    }
    Some(numbers)
}
