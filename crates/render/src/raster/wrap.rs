//! Wraps text at the break opportunities of the Unicode line breaking algorithm.

use unicode_linebreak::{BreakOpportunity, linebreaks};

use super::{FontStyle, GlyphCache};

impl GlyphCache {
    /// Splits `text` into lines no wider than `width`. A word is split only if it is wider than a whole line.
    pub(crate) fn wrap_text<'a>(
        &mut self,
        text: &'a str,
        style: FontStyle,
        width: f32,
    ) -> Vec<&'a str> {
        let mut lines = Vec::new();
        let mut line_start = 0;
        let mut word_start = 0;
        let mut line_width = 0.0;
        for (word_end, opportunity) in linebreaks(text) {
            let word = &text[word_start..word_end];
            if word_start > line_start
                && line_width + self.measure_width(word.trim_end(), style) > width
            {
                lines.push(text[line_start..word_start].trim_end());
                line_start = word_start;
                line_width = 0.0;
            }
            for (offset, character) in word.char_indices() {
                let index = word_start + offset;
                let advance_width = self.get_advance_width(character, style);
                if index > line_start
                    && !character.is_whitespace()
                    && line_width + advance_width > width + 0.01
                {
                    lines.push(&text[line_start..index]);
                    line_start = index;
                    line_width = 0.0;
                }
                line_width += advance_width;
            }
            if opportunity == BreakOpportunity::Mandatory {
                lines.push(text[line_start..word_end].trim_end());
                line_start = word_end;
                line_width = 0.0;
            }
            word_start = word_end;
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::Weight;

    fn wrap_to_sample(text: &str, width_sample: &str) -> Vec<String> {
        let mut glyph_cache = GlyphCache::default();
        let style = FontStyle::new(16.0, Weight::Regular);
        let width = glyph_cache.measure_width(width_sample, style) + 0.5;
        glyph_cache
            .wrap_text(text, style, width)
            .into_iter()
            .map(String::from)
            .collect()
    }

    #[test]
    fn lines_break_between_words_and_at_newlines() {
        assert_eq!(
            wrap_to_sample("one two three\nfour", "one two"),
            ["one two", "three", "four"]
        );
    }

    #[test]
    fn word_wider_than_line_is_split() {
        assert_eq!(wrap_to_sample("a mmmmmmm", "mmm"), ["a", "mmm", "mmm", "m"]);
    }

    #[test]
    fn japanese_line_does_not_begin_with_full_stop() {
        assert_eq!(
            wrap_to_sample("一二三。四五", "一二三"),
            ["一二", "三。四", "五"]
        );
    }
}
