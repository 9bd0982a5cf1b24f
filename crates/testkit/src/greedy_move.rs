//! A one-piece search that plays well enough to clear lines, for tests that cannot depend on the bot.

use luamino_engine::BuiltinAction;
use luamino_script::{Game, Input, Move};

/// Returns the rotations, shifts and hard drop that leave the lowest stack with the fewest holes.
pub fn find_greedy_move(game: &mut Game) -> Vec<Input> {
    let (rules, snapshot) = (game.rules().clone(), game.create_snapshot().unwrap());
    let create_taps = |builtin, tap_count| {
        let actions = rules
            .find_builtin_action(builtin)
            .into_iter()
            .cycle()
            .take(tap_count);
        actions.flat_map(|action| Move::Tap(action).to_inputs())
    };
    let width = rules.width as usize + 1;
    let candidates = (0..4 * width).map(|candidate_index| {
        let (rotation_count, column, middle) =
            (candidate_index / width, candidate_index % width, width / 2);
        let side = if column < middle {
            BuiltinAction::Left
        } else {
            BuiltinAction::Right
        };
        let positioning_inputs = create_taps(BuiltinAction::RotateCcw, rotation_count)
            .chain(create_taps(side, column.abs_diff(middle)));
        let placement_inputs = positioning_inputs.chain(create_taps(BuiltinAction::HardDrop, 1));
        [Input::ReleaseAll]
            .into_iter()
            .chain(placement_inputs)
            .collect::<Vec<_>>()
    });
    let presentation_events = game.replace_presentation_events(None);
    let best = candidates.min_by_key(|inputs| {
        inputs
            .iter()
            .for_each(|input| game.apply_input(*input).unwrap());
        let field = game.engine().field().clone();
        game.restore(&snapshot).unwrap();
        let overhangs = field
            .cells()
            .filter(|cell| field.get(cell.x, cell.y - 1).is_none());
        field.cells().map(|cell| cell.y).sum::<i32>() + 6 * overhangs.count() as i32
    });
    game.replace_presentation_events(presentation_events);
    best.unwrap()
}
