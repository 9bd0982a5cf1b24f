//! Decodes fumen, the notation in which players share fields: `v115@` followed by base64 digits.
//!
//! Only the first page's field is used. The other pages are parsed too, because the notation has no checksum
//! and a typo often causes an error only there.

use percent_encoding::percent_decode_str;

use crate::picture::{Picture, PictureError};
use crate::rules::Rules;
use crate::suggest::escape_control_characters;
use crate::tile::GREY_TILE;

const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const WIDTH: usize = 10;
/// The tile for each of the notation's colour numbers.
const COLORS: [char; 9] = ['.', 'I', 'L', 'O', 'Z', 'T', 'J', 'S', GREY_TILE];
/// The bias of a run's value, which is the change in colour number since the previous page plus this constant.
const UNCHANGED: usize = 8;
const MAX_BYTES: usize = 1 << 18;

/// The reason why a fumen cannot be used as a field.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FumenError {
    #[error("this fumen is too long: the limit is {} KB", MAX_BYTES >> 10)]
    TooLong { byte_count: usize },
    #[error("there is no fumen in this: one starts with v115@ (a short link must be opened first)")]
    MissingPrefix,
    #[error("this fumen is of version {version}; 115 and 110 can be read")]
    UnsupportedVersion { version: String },
    #[error("this fumen is mistyped or cut short: {0}")]
    Malformed(#[from] MalformedFumen),
    #[error("a fumen is {WIDTH} wide, but the field is {field_width}")]
    WidthMismatch { field_width: i32 },
    #[error(transparent)]
    Picture(#[from] PictureError),
}

/// An error in the data after a fumen's version prefix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MalformedFumen {
    #[error("it cannot hold \"{}\"", escape_control_characters(&.character.to_string()))]
    InvalidDigit { character: char },
    #[error("its field has an invalid colour")]
    InvalidColor,
    /// A run of cells has an invalid value, or extends past the end of the field.
    #[error("its cells do not make a field")]
    InvalidRun,
    #[error("it has a piece outside the field")]
    PieceOutOfBounds { column: usize },
    #[error("it ends in the middle of a page")]
    Truncated,
}

/// Returns whether `text` looks like a fumen or a link to one, whether or not it is valid.
pub fn is_fumen(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let prefixes = ["http://", "https://", "v115", "m115", "d115"];
    prefixes.iter().any(|prefix| text.starts_with(prefix))
        || ["@", "%40"]
            .iter()
            .any(|separator| split_at_version(text, separator).is_some())
}

/// Returns the field of the first page of `text`. A colour that is not a tile of `rules` becomes grey.
pub fn parse_fumen(text: &str, rules: &Rules) -> Result<Picture, FumenError> {
    let field = decode_first_field(text)?;
    if rules.width != WIDTH as i32 {
        return Err(FumenError::WidthMismatch {
            field_width: rules.width,
        });
    }
    let to_known_tile = |tile| rules.validate_tile(tile).unwrap_or(GREY_TILE);
    Ok(Picture::parse(&field)?.map(to_known_tile))
}

/// Splits `text` into the version (`115` for `v115@`) and the data after `separator`. The prefix letter only
/// selects a website's display mode.
fn split_at_version<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    text.match_indices(separator).find_map(|(index, _)| {
        let prefix = text.get(index.checked_sub(4)?..index)?;
        let version = prefix.strip_prefix(['v', 'm', 'd', 'V', 'M', 'D'])?;
        let is_number = version.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| (version, &text[index + separator.len()..]))
    })
}

/// Returns the field of the first page as the text of a picture.
fn decode_first_field(text: &str) -> Result<String, FumenError> {
    if text.len() > MAX_BYTES {
        return Err(FumenError::TooLong {
            byte_count: text.len(),
        });
    }
    let text = percent_decode_str(text).decode_utf8_lossy();
    let (version, data) = split_at_version(&text, "@").ok_or(FumenError::MissingPrefix)?;
    // The last row is below the floor, and holds garbage that has yet to rise.
    let rows = match version {
        "115" => 24,
        "110" => 22,
        _ => {
            return Err(FumenError::UnsupportedVersion {
                version: version.into(),
            });
        }
    };
    let mut reader = PageReader::new(data, rows * WIDTH)?;
    let changes = reader.read_all()?;
    let color = |change: &usize| COLORS.get(change.checked_sub(UNCHANGED)?).copied();
    let cells: Option<Vec<char>> = changes.iter().map(color).collect();
    let cells = cells.ok_or(MalformedFumen::InvalidColor)?;
    let rows = cells.chunks(WIDTH).take(rows - 1);
    let stack = rows.skip_while(|row| row.iter().all(|cell| *cell == COLORS[0]));
    Ok(stack.map(|row| String::from_iter(row) + "\n").collect())
}

struct PageReader {
    digits: std::vec::IntoIter<usize>,
    /// The number of cells in one page.
    cell_count: usize,
}

impl PageReader {
    fn new(data: &str, cell_count: usize) -> Result<Self, MalformedFumen> {
        // A link may continue with other parameters, and a long fumen is split with `?`.
        let digits = data
            .chars()
            .take_while(|character| !matches!(character, '&' | '#'))
            .filter(|character| *character != '?' && !character.is_whitespace())
            .map(|character| {
                let digit = DIGITS.find(character);
                digit.ok_or(MalformedFumen::InvalidDigit { character })
            });
        Ok(Self {
            digits: digits.collect::<Result<Vec<_>, _>>()?.into_iter(),
            cell_count,
        })
    }

    /// Parses every page, and returns the first page's cells.
    fn read_all(&mut self) -> Result<Vec<usize>, MalformedFumen> {
        let first_changes = self.read_field_pages()?;
        while self.digits.len() > 0 {
            self.read_field_pages()?;
        }
        Ok(first_changes)
    }

    /// Parses one field and the pages that share it. Returns the change of each cell, in reading order.
    fn read_field_pages(&mut self) -> Result<Vec<usize>, MalformedFumen> {
        let mut changes = Vec::with_capacity(self.cell_count);
        let mut repeat_page_count = 0;
        while changes.len() < self.cell_count {
            let run = self.read_number(2)?;
            let change = run / self.cell_count;
            let length = run % self.cell_count + 1;
            if change > 2 * UNCHANGED || changes.len() + length > self.cell_count {
                return Err(MalformedFumen::InvalidRun);
            }
            changes.resize(changes.len() + length, change);
            if change == UNCHANGED && length == self.cell_count {
                repeat_page_count = self.read_number(1)?;
            }
        }
        for _ in 0..=repeat_page_count {
            self.read_piece_and_comment()?;
        }
        Ok(changes)
    }

    fn read_piece_and_comment(&mut self) -> Result<(), MalformedFumen> {
        const COMMENT_FLAG: usize = 8;
        let packed = self.read_number(3)?;
        let color = COLORS[packed % 8];
        let rotation = packed / 8 % 4;
        let column = packed / 32 % self.cell_count % WIDTH;
        let flags = packed / 32 / self.cell_count;
        let (left, right) = get_piece_extent(color, rotation);
        if column < left || column + right >= WIDTH {
            return Err(MalformedFumen::PieceOutOfBounds { column });
        }
        if flags & COMMENT_FLAG != 0 {
            // Every four characters of a comment take five digits.
            for _ in 0..self.read_number(2)?.div_ceil(4) {
                self.read_number(5)?;
            }
        }
        Ok(())
    }

    /// Reads a little-endian number of `digit_count` base64 digits.
    fn read_number(&mut self, digit_count: usize) -> Result<usize, MalformedFumen> {
        if self.digits.len() < digit_count {
            return Err(MalformedFumen::Truncated);
        }
        let indexed_digits = self.digits.by_ref().take(digit_count).enumerate();
        Ok(indexed_digits
            .map(|(position, digit)| digit << (6 * position))
            .sum())
    }
}

/// Returns the number of columns that a page's piece covers to the left and to the right of its position.
/// `rotation` 1 points right, and 3 points left.
fn get_piece_extent(color: char, rotation: usize) -> (usize, usize) {
    match (color, rotation) {
        ('.', _) | ('I', 1 | 3) => (0, 0),
        ('I', _) => (1, 2),
        ('O', _) => (0, 1),
        (_, 0 | 2) => (1, 1),
        ('S', _) => (1, 0),
        ('Z', _) | (_, 1) => (0, 1),
        _ => (1, 0),
    }
}
