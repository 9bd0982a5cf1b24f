//! The options of a new game: its seed, and any prepared pieces and board.

use luamino_engine::{
    FieldError, FumenError, MAX_QUEUE_LENGTH, Picture, PictureError, PieceError, QueuedPiece,
    Rules, is_fumen, is_same_name, parse_fumen,
};

use crate::{Data, ScriptError};

/// The options of a new game, with the pieces and the board unparsed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StartOptions {
    pub seed: u64,
    /// The first pieces of the queue, such as `T J L`, `TJL` or `Pair:RG`.
    pub pieces: String,
    /// A picture of the field or a fumen, applied after the `start` handlers.
    pub board: Option<String>,
    /// Stored progress, whose keys replace those of `rules.save`.
    pub save: Data,
}

impl StartOptions {
    pub fn from_seed(seed: u64) -> Self {
        Self {
            seed,
            ..Self::default()
        }
    }

    /// Reduces `random` to at most nine digits, so that players can share the seed.
    pub fn shorten_seed(random: u64) -> u64 {
        random % 1_000_000_000
    }

    /// Returns whether the board or the first pieces were specified.
    pub fn is_prepared(&self) -> bool {
        !self.pieces.trim().is_empty() || self.board.is_some()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Script(#[from] ScriptError),
    #[error("the pieces: {0}")]
    Pieces(PiecesError),
    #[error("the board: {0}")]
    Board(BoardError),
}

/// The reason why [`parse_pieces`] rejected its text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PiecesError {
    #[error(transparent)]
    Piece(#[from] PieceError),
    /// A token is not a piece, and `character` prevents reading it as a sequence of one-character names.
    #[error("{error} (there is no \"{}\")", .character.escape_debug())]
    UnknownCharacter {
        character: String,
        error: PieceError,
    },
    #[error("there are too many: the limit is {MAX_QUEUE_LENGTH}")]
    TooMany { piece_count: usize },
}

/// The reason why [`parse_board`] rejected its text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    #[error(transparent)]
    Fumen(#[from] FumenError),
    #[error(transparent)]
    Picture(#[from] PictureError),
    #[error(transparent)]
    Field(#[from] FieldError),
}

/// Returns the element of `names` that equals `input`, or else the only one that equals it ignoring case.
pub(crate) fn find_ignoring_case<'a>(
    input: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Option<&'a str> {
    names.clone().find(|name| *name == input).or_else(|| {
        let mut matches = names.filter(|name| is_same_name(name, input));
        matches.next().filter(|_| matches.next().is_none())
    })
}

fn normalize_tile_case(rules: &Rules, tile: char) -> char {
    let mut case_variants = [tile]
        .into_iter()
        .chain(tile.to_uppercase())
        .chain(tile.to_lowercase());
    case_variants
        .find(|variant| rules.tiles.contains_key(variant))
        .unwrap_or(tile)
}

/// Parses the notation of `--pieces`.
pub fn parse_pieces(rules: &Rules, text: &str) -> Result<Vec<QueuedPiece>, PiecesError> {
    let find_piece_name = |input: &str| {
        find_ignoring_case(input, rules.pieces.iter().map(|piece| piece.name.as_str()))
    };
    let has_single_char_names = rules
        .pieces
        .iter()
        .all(|piece| piece.name.chars().count() == 1);
    let mut pieces = Vec::new();
    let tokens = text.split(|character: char| {
        character.is_whitespace() || character == ',' || character == '\u{feff}'
    });
    for token in tokens.filter(|token| !token.is_empty()) {
        let (name, tiles) = token
            .split_once(':')
            .map_or((token, None), |(name, tiles)| (name, Some(tiles)));
        let characters = || name.chars().map(String::from);
        if find_piece_name(name).is_none()
            && tiles.is_none()
            && characters().all(|character| find_piece_name(&character).is_some())
        {
            pieces.extend(characters().filter_map(|character| {
                rules.create_piece(find_piece_name(&character)?, None).ok()
            }));
        } else {
            let tiles = tiles.map(|tiles| {
                String::from_iter(tiles.chars().map(|tile| normalize_tile_case(rules, tile)))
            });
            let queued_piece =
                rules.create_piece(find_piece_name(name).unwrap_or(name), tiles.as_deref());
            let unknown_name = characters().find(|character| {
                has_single_char_names && character != name && find_piece_name(character).is_none()
            });
            pieces.push(queued_piece.map_err(|error| match unknown_name {
                Some(character) => PiecesError::UnknownCharacter { character, error },
                None => error.into(),
            })?);
        }
        if pieces.len() > MAX_QUEUE_LENGTH {
            return Err(PiecesError::TooMany {
                piece_count: pieces.len(),
            });
        }
    }
    Ok(pieces)
}

/// Parses `text` as a picture of the field or a fumen, and checks it against `rules`.
pub fn parse_board(rules: &Rules, text: &str) -> Result<Picture, BoardError> {
    let picture = if is_fumen(text) {
        parse_fumen(text, rules)?
    } else {
        Picture::parse(text)?.map(|tile| normalize_tile_case(rules, tile))
    };
    rules.validate_picture(&picture)?;
    Ok(picture)
}
