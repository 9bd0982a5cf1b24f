//! The JSON forms of option values and script errors, which several commands print.

use luamino_engine::Rules;
use luamino_script::{Data, ScriptError};
use serde_json::{Map, Value, json};

/// Returns each option that `rules` declares, with its value.
pub fn options_to_json(rules: &Rules) -> Map<String, Value> {
    let options = rules.options.iter();
    options
        .map(|option| (option.name.clone(), json!(Data::from(&option.value))))
        .collect()
}

pub(crate) fn error_to_json(error: &ScriptError) -> Value {
    json!({
        "file": error.file(),
        "line": error.line(),
        "message": error.message(),
        "notes": error.notes(),
    })
}
