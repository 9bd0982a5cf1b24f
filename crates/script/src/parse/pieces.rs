//! Parses `rules.pieces` and `rules.tiles`.

use std::collections::BTreeMap;

use luamino_engine::{Color, GREY_TILE, Picture, PieceKind, Tile, format_unknown_name};

use super::{ParseResult, ValueNode};

const MAX_PIECES: usize = 64;
const MAX_TILES: usize = 256;
const MAX_NAME_CHARS: usize = 32;
const GREY_COLOR: Color = [0x8a, 0x8f, 0x9c];

type Tiles = BTreeMap<char, Tile>;

/// Parses both tables, and checks that each piece fits a field of `width` and total `height`.
pub(super) fn parse_pieces_and_tiles(
    rules: &ValueNode,
    width: i32,
    height: i32,
) -> ParseResult<(Vec<PieceKind>, Tiles)> {
    let (table, mut tiles) = (rules.get("pieces"), parse_tiles(&rules.get("tiles"))?);
    let names = table.list_names(MAX_PIECES)?;
    if names.is_empty() {
        return Err(table.create_error(" is empty; a game needs at least one piece"));
    }
    let piece_tiles = assign_tiles(&table, &names, &mut tiles)?;
    inherit_tile_colors(rules, &piece_tiles, &mut tiles)?;
    let parse_named_piece = |name: &String| {
        let node = table.get(name);
        let piece = parse_piece(&node, name, piece_tiles[name], &tiles)?;
        let shape = piece.masks.shape(0);
        if shape.right() - shape.left() >= width || shape.top() - shape.bottom() >= height {
            let value_error =
                node.create_error(&format!(" does not fit in a field of {width} by {height}"));
            return Err(value_error
                .with_candidate_path(&["field", "width"])
                .with_candidate_path(&["field", "height"]));
        }
        Ok(piece)
    };
    Ok((
        names
            .iter()
            .map(parse_named_piece)
            .collect::<ParseResult<_>>()?,
        tiles,
    ))
}

fn parse_tiles(table: &ValueNode) -> ParseResult<Tiles> {
    let mut tiles = Tiles::from([(GREY_TILE, Tile::from_color(GREY_COLOR))]);
    for name in table.list_names(MAX_TILES)? {
        let node = table.get(&name);
        let character = name
            .parse()
            .ok()
            .filter(|character| is_valid_tile(*character));
        let character = character
            .ok_or_else(|| node.create_error(": a tile's name is one character, and not a dot"))?;
        tiles.insert(character, parse_tile(&node)?);
    }
    Ok(tiles)
}

fn parse_tile(node: &ValueNode) -> ParseResult<Tile> {
    node.check_keys(
        "tile setting",
        &[
            "color", "mark", "image", "visible", "joined", "fixed", "matches",
        ],
    )?;
    let parse_flag = |key, default| {
        Ok(node
            .get(key)
            .parse_optional(ValueNode::parse_boolean)?
            .unwrap_or(default))
    };
    Ok(Tile {
        color: node
            .get("color")
            .parse_optional(ValueNode::parse_color)?
            .unwrap_or(GREY_COLOR),
        mark: node.get("mark").parse_optional(ValueNode::parse_char)?,
        image: node
            .get("image")
            .parse_optional(ValueNode::parse_asset_path)?,
        is_visible: parse_flag("visible", true)?,
        is_joined: parse_flag("joined", false)?,
        is_fixed: parse_flag("fixed", false)?,
        matches: node.get("matches").parse_optional(ValueNode::parse_char)?,
    })
}

/// Gives each tile without a `color` the colour of the tile that it matches, or of the piece that uses it.
fn inherit_tile_colors(
    rules: &ValueNode,
    piece_tiles: &BTreeMap<String, char>,
    tiles: &mut Tiles,
) -> ParseResult<()> {
    let (table, pieces) = (rules.get("tiles"), rules.get("pieces"));
    let has_color = |tile: char| !table.get(&tile.to_string()).get("color").value.is_nil();
    for (name, tile) in piece_tiles.iter().rev() {
        let is_listed = !table.get(&tile.to_string()).value.is_nil();
        let color = pieces
            .get(name)
            .get("color")
            .parse_optional(ValueNode::parse_color)?;
        if let (Some(color), Some(entry)) = (color, tiles.get_mut(tile))
            && is_listed
            && !has_color(*tile)
        {
            entry.color = color;
        }
    }
    let matching = tiles
        .iter()
        .filter_map(|(character, tile)| Some((*character, tile.matches?)));
    for (character, matched) in Vec::from_iter(matching) {
        let known = || tiles.keys().map(char::to_string);
        let found = tiles
            .get(&matched)
            .ok_or_else(|| format_unknown_name("tile", &matched.to_string(), known()));
        let color = table
            .get(&character.to_string())
            .get("matches")
            .add_context(found)?
            .color;
        if !has_color(character) {
            tiles.entry(character).and_modify(|tile| tile.color = color);
        }
    }
    Ok(())
}

fn is_valid_tile(character: char) -> bool {
    character != '.' && !character.is_whitespace() && !character.is_control()
}

/// Assigns a tile to each piece: explicit tiles first, then the initial of each name, shortest name first.
fn assign_tiles(
    table: &ValueNode,
    names: &[String],
    tiles: &mut Tiles,
) -> ParseResult<BTreeMap<String, char>> {
    let mut requests = Vec::new();
    for name in names {
        let node = table.get(name);
        let is_separator = |character: char| {
            character.is_whitespace() || character.is_control() || ",:".contains(character)
        };
        if name.is_empty() || name.chars().count() > MAX_NAME_CHARS || name.contains(is_separator) {
            let suffix = format!(
                ": a piece's name has 1 to {MAX_NAME_CHARS} characters, and no space, comma or colon"
            );
            return Err(node.create_error(&suffix));
        }
        node.check_keys(
            "piece setting",
            &["color", "shape", "shapes", "kicks", "entry", "tile"],
        )?;
        let explicit = node.get("tile").parse_optional(ValueNode::parse_char)?;
        if explicit == Some('.') {
            return Err(node
                .get("tile")
                .create_error(" cannot be a dot, which means an empty cell"));
        }
        let color = node
            .get("color")
            .parse_optional(ValueNode::parse_color)?
            .unwrap_or(GREY_COLOR);
        // A one-character name is that piece's tile, even if another piece explicitly uses the same tile.
        let required_tile = explicit.or(name
            .parse()
            .ok()
            .filter(|character| is_valid_tile(*character) && *character != GREY_TILE));
        requests.push((name, required_tile, explicit.is_some(), color));
    }
    requests.sort_by_key(|(name, required_tile, is_explicit, _)| {
        (required_tile.is_none(), *is_explicit, name.chars().count())
    });

    let mut assigned = BTreeMap::new();
    for initials_only in [true, false] {
        for (name, required_tile, _, color) in &requests {
            let fallback_tiles = name.chars().chain('a'..='z').chain('0'..='9').chain('À'..);
            let mut candidates = fallback_tiles.take(if initials_only { 1 } else { usize::MAX });
            let find_unused_tile = || {
                candidates
                    .find(|character| is_valid_tile(*character) && !tiles.contains_key(character))
            };
            if let Some(tile) = required_tile
                .or_else(find_unused_tile)
                .filter(|_| !assigned.contains_key(*name))
            {
                tiles.entry(tile).or_insert(Tile::from_color(*color));
                assigned.insert((*name).clone(), tile);
            }
        }
    }
    Ok(assigned)
}

fn parse_piece(node: &ValueNode, name: &str, tile: char, tiles: &Tiles) -> ParseResult<PieceKind> {
    let parse_picture = |node: &ValueNode| -> ParseResult<Picture> {
        let picture = node.parse_picture()?;
        let unknown_tile = picture
            .tiles()
            .find(|(_, _, tile)| !tiles.contains_key(tile));
        let Some((_, _, tile)) = unknown_tile else {
            return Ok(picture);
        };
        let reason =
            format_unknown_name("tile", &tile.to_string(), tiles.keys().map(char::to_string));
        node.add_context(Err(reason + " (# is the piece's own tile, and . is empty)"))
    };
    let mut piece = parse_shapes(node, name, tile, parse_picture)?;
    piece.entry = node
        .get("entry")
        .parse_optional(ValueNode::parse_offset)?
        .unwrap_or_default();
    let kicks = node.get("kicks");
    for transition in kicks.list_names(MAX_TILES)? {
        let offsets = kicks.get(&transition);
        let (from, to) = match transition.as_bytes() {
            [from @ b'0'..=b'3', b'>', to @ b'0'..=b'3'] if from != to => (from - b'0', to - b'0'),
            _ => {
                return Err(offsets
                    .create_error(": a turn is written \"0>1\", with two of the states 0 to 3"));
            }
        };
        let result = piece.masks.set_kicks(
            from,
            to,
            &offsets.parse_list(|offset| offset.parse_offset())?,
        );
        offsets.add_context(result.map_err(|error| error.to_string()))?;
    }
    Ok(piece)
}

/// Parses only the `shape` or `shapes` of a piece, leaving its kicks and spawn position at their defaults.
pub(crate) fn parse_shapes(
    node: &ValueNode,
    name: &str,
    tile: char,
    parse_picture: impl Fn(&ValueNode) -> ParseResult<Picture>,
) -> ParseResult<PieceKind> {
    let (shape, shapes) = (node.get("shape"), node.get("shapes"));
    Ok(match (shape.value.is_nil(), shapes.value.is_nil()) {
        (false, true) => shape.add_context(PieceKind::from_rotated_picture(
            name,
            tile,
            &parse_picture(&shape)?,
        ))?,
        (true, false) => shapes.add_context(PieceKind::from_state_pictures(
            name,
            tile,
            &shapes.parse_list(parse_picture)?,
        ))?,
        (true, true) => {
            return Err(node
                .create_error(" needs a shape")
                .with_candidate_path(&["pieces", name, "shape"]));
        }
        (false, false) => {
            let value_error =
                node.create_error(" has both shape and shapes; set one of them to nil");
            return Err(value_error
                .with_candidate_path(&["pieces", name, "shape"])
                .with_candidate_path(&["pieces", name, "shapes"]));
        }
    })
}
