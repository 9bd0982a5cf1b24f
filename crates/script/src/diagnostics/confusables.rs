//! Describes the confusable characters that word processors, web pages and input methods insert into code.

/// Each group of confusable characters, its name, and the replacement to suggest.
const CONFUSABLES: [(&str, &str, &str); 14] = [
    ("“”„‟«»", "a curly quotation mark", "a straight one, \""),
    ("‘’‚´′", "a curly apostrophe", "a straight one, '"),
    ("\u{a0}\u{202f}", "a no-break space", "an ordinary space"),
    ("\u{3000}", "a full-width space", "an ordinary space"),
    ("−‐‑", "a typeset minus or hyphen", "-"),
    ("–—", "a dash", "- for a minus, or -- for a comment"),
    ("×", "a multiplication sign", "*"),
    ("÷", "a division sign", "/"),
    ("≠", "a not-equal sign", "~="),
    ("≤", "a less-or-equal sign", "<="),
    ("≥", "a greater-or-equal sign", ">="),
    ("…", "an ellipsis", "three dots"),
    ("、", "an ideographic comma", ","),
    ("。", "an ideographic full stop", "."),
];

/// The offset from an ASCII character to its full-width form.
const FULL_WIDTH_OFFSET: u32 = 0xfee0;

pub(super) fn is_curly_quote(character: char) -> bool {
    CONFUSABLES[..2]
        .iter()
        .any(|(characters, ..)| characters.contains(character))
}

/// Returns an error message that names `character`, which is invalid in Lua code, and suggests a fix.
pub(super) fn describe_invalid_character(character: char) -> String {
    let code_point = format!("U+{:04X}", u32::from(character));
    let display_text = if character.is_whitespace() {
        code_point.clone()
    } else {
        format!("{character} ({code_point})")
    };
    if let Some((_, name, replacement)) = CONFUSABLES
        .iter()
        .find(|(characters, ..)| characters.contains(character))
    {
        return format!("{display_text} is {name}; type {replacement}");
    }
    match character {
        '！'..='～' => {
            let replacement = char::from((u32::from(character) - FULL_WIDTH_OFFSET) as u8);
            format!("{display_text} is a full-width character; type {replacement}")
        }
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' => {
            format!("{code_point} is an invisible character; delete it, or type the line again")
        }
        _ if character.is_whitespace() => {
            format!("{code_point} is a special space; type an ordinary space")
        }
        _ if character.is_control() => {
            format!("{code_point} is a control character; delete it, or type the line again")
        }
        _ if character.is_alphanumeric() => {
            format!(
                "{display_text} cannot be part of a name; use A to Z, digits and _, or put the text in quotes"
            )
        }
        _ => format!("{display_text} can stand only in quotes or in a comment"),
    }
}
