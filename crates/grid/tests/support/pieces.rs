//! Tetrominoes under the Super Rotation System, pentominoes with the same kicks, and known counts.

use luamino_grid::{Grid, Moves, Piece, Pose, Shape, perft};

type Kicks = [[(i32, i32); 5]; 4];

/// The kicks of the clockwise rotation from each state. The reverse rotation tries the negated offsets.
const KICKS: Kicks = [
    [(0, 0), (-1, 0), (-1, 1), (0, -2), (-1, -2)],
    [(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)],
    [(0, 0), (1, 0), (1, 1), (0, -2), (1, -2)],
    [(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)],
];
const I_KICKS: Kicks = [
    [(0, 0), (-2, 0), (1, 0), (-2, -1), (1, 2)],
    [(0, 0), (-1, 0), (2, 0), (-1, 2), (2, -1)],
    [(0, 0), (2, 0), (-1, 0), (2, 1), (-1, -2)],
    [(0, 0), (1, 0), (-2, 0), (1, -2), (-2, 1)],
];

/// Returns the piece called `name` and its spawn pose on a field 10 wide. Uppercase names are tetrominoes, and
/// lowercase names are pentominoes.
pub fn create_piece(name: char) -> (Piece, Pose) {
    let picture = match name {
        'I' => "..../####/..../....",
        'O' => "##/##",
        'T' => ".#./###/...",
        'J' => "#../###/...",
        'L' => "..#/###/...",
        'S' => ".##/##./...",
        'Z' => "##./.##/...",
        'f' => ".##/##./.#.",
        'i' => "...../...../#####/...../.....",
        'p' => "##./###/...",
        'u' => "#.#/###/...",
        'w' => "#../##./.##",
        'y' => "..#./####/..../....",
        _ => panic!("no piece is called {name}"),
    };
    let box_size = picture.split('/').count() as i32;
    let mut cells: Vec<_> = parse_filled_cells(picture.split('/')).collect();
    let mut piece = Piece::new([(); 4].map(|()| {
        let shape = Shape::new(cells.clone()).unwrap();
        cells = cells.iter().map(|&(x, y)| (y, box_size - 1 - x)).collect();
        shape
    }));
    if name != 'O' {
        for (from, kicks) in (0..).zip(if name == 'I' { I_KICKS } else { KICKS }) {
            let to = (from + 1) % 4;
            piece.set_kicks(from, to, &kicks).unwrap();
            piece
                .set_kicks(to, from, &kicks.map(|(x, y)| (-x, -y)))
                .unwrap();
        }
    }
    let entry = Pose {
        x: (10 - box_size) / 2,
        y: 19 - piece.shape(0).bottom(),
        rotation: 0,
    };
    (piece, entry)
}

/// Returns the coordinates of the `#` cells in `rows`, which are given top row first.
fn parse_filled_cells<'a>(
    rows: impl DoubleEndedIterator<Item = &'a str>,
) -> impl Iterator<Item = (i32, i32)> {
    let rows = rows.rev().zip(0..);
    rows.flat_map(|(row, y)| row.match_indices('#').map(move |(x, _)| (x as i32, y)))
}

/// Creates a 10x40 field with the picture `rows` at the bottom.
pub fn create_board(rows: &[&str]) -> Grid {
    let mut grid = Grid::new(10, 40).unwrap();
    parse_filled_cells(rows.iter().copied()).for_each(|(x, y)| grid.set(x, y, true));
    grid
}

pub fn count_placements(grid: &Grid, names: &str) -> u64 {
    let queue: Vec<_> = names.chars().map(create_piece).collect();
    let queue = queue.iter().map(|(piece, entry)| (piece, *entry));
    perft(grid, queue, Moves::default()).unwrap()
}

/// Returns the messy test boards, each with a queue and the count on which other move generators agree.
pub fn load_messy_cases() -> Vec<(Grid, String, u64)> {
    let lines = include_str!("../data/perft-cases.jsonl").lines();
    let cases = lines.map(|line| {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let rows = case["board"].as_array().unwrap().iter();
        let rows: Vec<_> = rows.map(|row| row.as_str().unwrap()).collect();
        let names = case["pieces"].as_str().unwrap().to_owned();
        (create_board(&rows), names, case["nodes"].as_u64().unwrap())
    });
    cases.collect()
}
