//! Parses `rules.theme`, `rules.sounds` and `rules.music`.

use luamino_engine::{Background, Theme};
use mlua::Value;

use super::{ParseResult, ValueNode};

const MAX_SOUNDS: usize = 128;

pub(super) fn parse_theme(rules: &ValueNode) -> ParseResult<Theme> {
    let theme = rules.get("theme");
    theme.parse_optional(|theme| theme.check_keys("theme setting", &["background", "accent"]))?;
    let sounds = rules.get("sounds");
    let parse_sound = |name: String| {
        let file = parse_path_or_false(&sounds.get(&name))?;
        Ok((name, file))
    };
    Ok(Theme {
        background: theme.get("background").parse_optional(parse_background)?,
        accent: theme.get("accent").parse_optional(ValueNode::parse_color)?,
        sounds: sounds
            .list_names(MAX_SOUNDS)?
            .into_iter()
            .map(parse_sound)
            .collect::<ParseResult<_>>()?,
        music: rules
            .get("music")
            .parse_optional(parse_path_or_false)?
            .flatten(),
    })
}

pub(crate) fn parse_path_or_false(node: &ValueNode) -> ParseResult<Option<String>> {
    match node.value {
        Value::Boolean(false) => Ok(None),
        _ => node.parse_asset_path().map(Some),
    }
}

fn parse_background(node: &ValueNode) -> ParseResult<Background> {
    match node.parse_string()?.contains('.') {
        true => node.parse_asset_path().map(Background::Image),
        false => node.parse_color().map(Background::Color),
    }
}
