//! Classifies a ruleset's clears, rewards and actions by probing it: running short test games on prepared fields.
//!
//! The probes use a fixed seed in a new fork, so their results depend only on the scripts.

mod base_rewards;

use luamino_engine::{BuiltinAction, Engine, GREY_TILE, Outcome, Stat};
use luamino_script::{Game, Input, ScriptError};

use crate::ActionSet;
use crate::action_map::ActionMap;
use crate::action_probe::{detect_initial_mapping, get_piece_signature, probe_first_piece};
use crate::eval::line_clear::FieldGeometry;
use crate::objective::{Objective, read_stat};
use crate::simulator::{RolloutError, Simulator};

/// The events that occur for every piece. A handler for one can change the effect of a placement.
const PER_PIECE_EVENTS: [&str; 6] = ["spawn", "move", "rotate", "drop", "lock", "settle"];
/// The number of ticks that a probe waits for tiles that clear some time after the lock.
const DELAYED_CLEAR_TIMEOUT_TICKS: usize = 600;
/// The minimum field width at which a column can be kept open as a well.
const MIN_WIDTH_FOR_WELL: i32 = 8;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ClearKind {
    /// Full rows clear, and nothing else changes the stack.
    Rows,
    /// Rows matter, but only a rollout can determine the effect of a clear.
    ScriptedRows,
    /// Matching tiles clear.
    Colors { has_diagonals: bool },
}

/// The properties of a ruleset that probing has measured.
pub(crate) struct RulesProfile {
    pub clear_kind: ClearKind,
    /// Whether full rows cleared in the probes, with no other effect on the stack.
    pub has_standard_line_clears: bool,
    /// Whether a user script handles an event that occurs for every piece.
    pub has_user_piece_handlers: bool,
    /// Whether a user script handles a per-piece event or defines `find_clears`.
    pub has_unmodelled_callbacks: bool,
    /// Whether the rules define `find_clears`, but `rules.bot` does not describe the clears.
    pub has_undeclared_clears: bool,
    pub objective: Option<Objective>,
    /// The stat that the bot increases by clearing.
    pub target_stat: Stat,
    /// The amount that a clear added to `target_stat` for each line count, starting at one line.
    pub line_rewards: Vec<f64>,
    /// The estimated maximum that a drop without a clear adds to `target_stat`.
    pub drop_reward: f64,
    /// `line_rewards` without the bonuses that user handlers add, if that favours large clears. `line_rewards` is
    /// measured at the first level, so it overrates a fixed bonus relative to rewards that grow with the level.
    pub base_line_rewards: Option<Vec<f64>>,
    /// The reward multiplier from `rules.bot` that applied during the probes.
    pub multiplier: f64,
    /// Whether the field is wide and tall enough to build for large clears.
    pub has_space_to_build: bool,
    /// The greatest stack height that reaches no spawn cell.
    safe_height: i32,
    /// Whether one large clear scores clearly more than the same rows cleared one at a time.
    pub rewards_large_clears: bool,
    /// The score of a small clear, which is the unit for comparing other scores.
    pub small_clear_score: f64,
    /// The actions that are simulated for every piece.
    pub routine_actions: ActionSet,
    /// The actions that are simulated only when there is a risk of topping out.
    pub emergency_actions: ActionSet,
    /// The emergency actions that change the stack, and so are saved until a top-out is imminent.
    pub field_editing_actions: ActionSet,
    /// The emergency actions that only replace the piece with a random one.
    pub reroll_actions: ActionSet,
    /// The emergency actions that had no visible effect on the first piece, but may score later.
    pub latent_actions: ActionSet,
    /// The built-in movements whose effect only a rollout can determine.
    pub unmodelled_actions: ActionSet,
    /// The actions that the path executor never uses.
    pub excluded_actions: ActionSet,
    /// The first script error during probing.
    pub error: Option<RolloutError>,
    pub has_infinite_loop: bool,
}

/// The result of dropping a piece on a prepared field.
#[derive(Clone, Copy)]
struct DropResult {
    score: i64,
    /// The increase in the target stat.
    reward: f64,
    /// The number of cells that were removed from the stack, including those of the piece.
    removed_cell_count: i64,
    is_fatal: bool,
}

fn count_filled_cells(engine: &Engine) -> i64 {
    engine
        .field()
        .grid()
        .rows()
        .iter()
        .map(|row| i64::from(row.count_ones()))
        .sum()
}

impl RulesProfile {
    /// Probes the rules of `game` in a fork, and updates `action_map` with the detected effect of each action.
    pub(crate) fn probe_rules(
        game: &Game,
        action_map: &mut ActionMap,
        geometry: &FieldGeometry,
    ) -> Result<Self, ScriptError> {
        let mut simulator = Simulator::new(game)?;
        let hints = game.bot_hints();
        let (target_stat, rewards) = match &hints.attack {
            Some(attack) => (attack.sent.clone(), Some(&attack.rewards)),
            None if is_ranked_by_user_clear_stat(game) => (game.rules().rank.by.clone(), None),
            None => (Stat::Score, hints.score.as_ref()),
        };
        simulator.advance_to_next_piece();
        let multiplier = rewards.and_then(|rewards| rewards.multiplier.as_ref());
        let has_user_piece_handlers = PER_PIECE_EVENTS
            .iter()
            .any(|event| game.has_user_callback(event));
        let has_undeclared_clears = game.has_callback("find_clears") && hints.clears.is_none();
        let mut profile = Self {
            clear_kind: ClearKind::Rows,
            has_standard_line_clears: false,
            has_user_piece_handlers,
            has_unmodelled_callbacks: has_user_piece_handlers
                || game.has_user_callback("find_clears"),
            has_undeclared_clears,
            objective: hints.has_value.then_some(Objective::ValueCallback),
            target_stat,
            line_rewards: Vec::new(),
            drop_reward: 0.0,
            base_line_rewards: None,
            multiplier: multiplier.map_or(1.0, |multiplier| {
                simulator.game.resolve_number(multiplier).max(1.0)
            }),
            has_space_to_build: game.rules().width >= MIN_WIDTH_FOR_WELL
                && geometry.max_piece_height * 3 <= geometry.safe_height as u32,
            safe_height: geometry.safe_height,
            rewards_large_clears: false,
            small_clear_score: 1.0,
            routine_actions: 0,
            emergency_actions: 0,
            reroll_actions: 0,
            field_editing_actions: 0,
            latent_actions: 0,
            unmodelled_actions: 0,
            excluded_actions: 0,
            error: None,
            has_infinite_loop: false,
        };
        detect_initial_mapping(&mut simulator, action_map);
        profile.probe_clears(&mut simulator, action_map, geometry);
        if profile.has_standard_line_clears && !simulator.has_infinite_loop {
            profile.base_line_rewards =
                base_rewards::probe_base_rewards(&profile, game, action_map);
            profile.rewards_large_clears |= profile.base_line_rewards.is_some()
                && profile.has_space_to_build
                && game.rules().rank.by == Stat::Score;
        }
        if has_user_piece_handlers && !hints.has_value && !hints.has_goal {
            profile.objective = Objective::detect(&mut simulator, action_map);
        }
        let actions = 0..game.rules().actions.len();
        for action in actions.filter(|action| !hints.usable_actions.contains(action)) {
            profile.probe_action(&mut simulator, action, action_map);
        }
        if matches!(profile.clear_kind, ClearKind::Colors { .. }) {
            // The placement search treats rotation states that cover the same cells as equal, whatever their tiles.
            profile.unmodelled_actions |= action_map.get_rotation_actions();
        }
        let error = simulator.error.map(|rollout_error| RolloutError {
            inputs: Vec::new(),
            ..rollout_error
        });
        Ok(Self {
            error,
            has_infinite_loop: simulator.has_infinite_loop,
            ..profile
        })
    }

    /// Returns the objective's value in the game of `simulator`, or `None` if there is no objective or a script failed.
    pub(crate) fn evaluate_objective(&self, simulator: &mut Simulator) -> Option<f64> {
        self.objective.as_ref()?.evaluate(simulator)
    }

    /// Returns whether `height` is at least two thirds of the safe height.
    pub(crate) fn is_high(&self, height: i32) -> bool {
        height * 3 >= self.safe_height * 2
    }

    pub(crate) fn is_near_top(&self, height: i32) -> bool {
        height + 2 >= self.safe_height
    }

    /// Drops the first piece on full rows and on blocks of matching tiles, to measure what clears and for what reward.
    fn probe_clears(
        &mut self,
        simulator: &mut Simulator,
        action_map: &mut ActionMap,
        geometry: &FieldGeometry,
    ) {
        let rules = action_map.rules.clone();
        let first_tile = |engine: &Engine| Some(engine.piece()?.cells(&rules).next()?.tile);
        let tile = simulator
            .advance_to_next_piece()
            .and_then(|()| first_tile(&simulator.game.engine()))
            .unwrap_or(GREY_TILE);
        let is_scripted = simulator.game.has_callback("find_clears");
        let target_stat = self.target_stat.clone();
        let hard_drop = action_map.get_action(BuiltinAction::HardDrop, 0);
        let mut drop_on_rows = |rows: i32, wait_ticks: usize, cell: &dyn Fn(i32, i32) -> char| {
            let row = |y| String::from_iter((0..rules.width).map(|x| cell(x, y))) + "\n";
            drop_first_piece(
                simulator,
                action_map,
                (0..rows.min(geometry.safe_height)).map(row).collect(),
                wait_ticks,
                &target_stat,
            )
        };

        let max_piece_height = (geometry.max_piece_height as i32).min(geometry.safe_height);
        let drop_results: Vec<_> = (0..=max_piece_height)
            .map(|rows| drop_on_rows(rows, 0, &|_, _| GREY_TILE))
            .collect();
        let base_score = drop_results[0].map_or(0, |drop_result| drop_result.score);
        let get_score_gain = |drop_result: DropResult| drop_result.score as f64 - base_score as f64;
        // A shorter drop may score less, which is not a penalty for the clear.
        let min_score_gain = -(base_score.max(0) as f64);
        let is_plain = |(rows, drop_result): (i64, &Option<DropResult>)| {
            drop_result.is_some_and(|drop_result| {
                drop_result.removed_cell_count == rows * i64::from(rules.width)
                    && !drop_result.is_fatal
                    && get_score_gain(drop_result) >= min_score_gain
            })
        };
        self.has_standard_line_clears = (0..).zip(&drop_results).all(is_plain);
        if is_scripted || !self.has_standard_line_clears {
            self.clear_kind = ClearKind::ScriptedRows;
        }
        let get_reward = |drop_result: &Option<DropResult>| {
            drop_result.map_or(0.0, |drop_result| drop_result.reward)
        };
        self.drop_reward = 2.0 * get_reward(&drop_results[0]).abs();
        self.line_rewards = Vec::from_iter(
            drop_results[1..]
                .iter()
                .map(|drop_result| get_reward(drop_result) - get_reward(&drop_results[0])),
        );
        if let [_, Some(smallest_clear), .., largest_clear] = drop_results[..] {
            self.small_clear_score = get_score_gain(smallest_clear).abs().max(1.0);
            // If a large clear makes the script fail, build for it, so that a real game exposes the error.
            let is_worth_building = largest_clear.is_none_or(|largest_clear| {
                !largest_clear.is_fatal
                    && get_score_gain(largest_clear)
                        > 1.25
                            * f64::from(max_piece_height)
                            * get_score_gain(smallest_clear).max(0.0)
            });
            self.rewards_large_clears =
                is_worth_building && self.has_space_to_build && rules.rank.by == Stat::Score;
        }

        // These fields have no full row. They are a block of one tile, or a chequerboard of two.
        let mut probe_removal = |tiles: [char; 2], wait_ticks| {
            let cell = |x, y| {
                if x == 0 {
                    '.'
                } else {
                    tiles[(x + y) as usize % 2]
                }
            };
            drop_on_rows(4, wait_ticks, &cell)
                .filter(|drop_result| drop_result.removed_cell_count > 0)
        };
        let mut wait_ticks = 0;
        let mut block = probe_removal([tile; 2], wait_ticks);
        if block.is_none() && is_scripted {
            wait_ticks = DELAYED_CLEAR_TIMEOUT_TICKS;
            // A delayed removal counts as colour matching only if it removes more matching tiles than grey ones.
            let grey =
                probe_removal([GREY_TILE; 2], wait_ticks).map_or(0, |grey| grey.removed_cell_count);
            block = probe_removal([tile; 2], wait_ticks)
                .filter(|block| block.removed_cell_count > grey);
        }
        if let Some(block) = block {
            // With hard drops, the field would fill before the delayed clears happen.
            let hard_drop = hard_drop.filter(|_| wait_ticks > 0);
            self.excluded_actions = hard_drop.map_or(0, |action| 1 << action);
            self.clear_kind = ClearKind::Colors {
                has_diagonals: probe_removal([tile, GREY_TILE], wait_ticks).is_some(),
            };
            self.small_clear_score = (4.0 * get_score_gain(block)
                / block.removed_cell_count as f64)
                .abs()
                .max(1.0);
        }
    }

    /// Presses the action at `index` in a test game, and adds it to the action sets that match its effect.
    fn probe_action(&mut self, simulator: &mut Simulator, index: usize, action_map: &ActionMap) {
        let action = simulator.game.rules().actions[index].clone();
        let bit = 1 << index;
        let effect = action_map.find_effect(index);
        match effect {
            // It duplicates another built-in action.
            None if action.builtin.is_some() => return,
            Some(BuiltinAction::Hold) if action.cost.is_none() => {
                self.routine_actions |= bit;
                return;
            }
            // The path executor detects at run time whether the drops work.
            Some(BuiltinAction::SoftDrop | BuiltinAction::HardDrop) => return,
            Some(builtin) if builtin != BuiltinAction::Hold && !action.has_run_callback => return,
            _ => {}
        }
        // An action that makes the script fail is treated as routine, so that a real game soon exposes the error.
        let Some((mut before, after)) = probe_first_piece(simulator, index) else {
            self.routine_actions |= bit;
            return;
        };
        if let Some(movement) = effect.filter(|builtin| *builtin != BuiltinAction::Hold) {
            let is_shift = matches!(movement, BuiltinAction::Left | BuiltinAction::Right);
            for _ in 0..if is_shift { action_map.stride } else { 1 } {
                before.perform_action(movement);
            }
            if get_piece_signature(&before) != get_piece_signature(&after) {
                self.unmodelled_actions |= bit;
            }
            return;
        }
        let kind = |engine: &Engine| engine.piece().map(|piece| piece.queued_piece.kind);
        let has_piece_changed = kind(&before) == kind(&after)
            && get_piece_signature(&before) != get_piece_signature(&after);
        if before.field() != after.field()
            || before.queue_spawn_count() != after.queue_spawn_count()
        {
            self.emergency_actions |= bit;
            self.field_editing_actions |= bit;
        } else if after.score > before.score || (has_piece_changed && action.cost.is_none()) {
            self.routine_actions |= bit;
        } else {
            self.emergency_actions |= bit;
            let is_harmless = after.score == before.score && after.held == before.held;
            if is_harmless && is_reroll(simulator, index) {
                self.reroll_actions |= bit;
            } else if is_harmless && get_piece_signature(&before) == get_piece_signature(&after) {
                self.latent_actions |= bit;
            }
        }
    }
}

/// Returns whether the largest clear in `line_rewards` yields over 25% more than the same rows cleared one at a time.
pub(crate) fn favours_large_clears(line_rewards: &[f64], max_piece_height: usize) -> bool {
    let largest = line_rewards
        .get(max_piece_height.saturating_sub(1))
        .or(line_rewards.last());
    let pair = line_rewards.first().zip(largest);
    pair.is_some_and(|(single, largest)| {
        *largest > 1.25 * max_piece_height as f64 * single.max(0.0)
    })
}

/// Returns whether games are ranked by a key of `game.state` that a user handler may increase with each clear.
fn is_ranked_by_user_clear_stat(game: &Game) -> bool {
    let rank = &game.rules().rank;
    matches!(rank.by, Stat::State(_)) && !rank.lowest_first && game.has_user_callback("clear")
}

/// Starts a test game on `board`, drops its first piece, and waits up to `wait_ticks` ticks for cells to be removed.
/// Returns `None` if a script failed or the board is invalid.
fn drop_first_piece(
    simulator: &mut Simulator,
    action_map: &mut ActionMap,
    board: String,
    wait_ticks: usize,
    target_stat: &Stat,
) -> Option<DropResult> {
    simulator.start_test_game(Some(board))?;
    simulator.advance_to_next_piece()?;
    drop_active_piece(simulator, action_map, wait_ticks, target_stat)
}

/// Drops the active piece, and waits up to `wait_ticks` ticks for cells to be removed. Returns `None` if a script failed.
fn drop_active_piece(
    simulator: &mut Simulator,
    action_map: &mut ActionMap,
    wait_ticks: usize,
    target_stat: &Stat,
) -> Option<DropResult> {
    let (before, stat_before) = (
        simulator.game.engine().clone(),
        read_stat(&simulator.game, target_stat),
    );
    simulator.place_piece(action_map, None, 0)?;
    for _ in 0..wait_ticks {
        let filled_before = count_filled_cells(&simulator.game.engine());
        simulator.run_tick(None)?;
        if count_filled_cells(&simulator.game.engine()) < filled_before {
            break;
        }
    }
    let after = simulator.game.engine();
    let piece = before
        .piece()
        .filter(|_| after.lock_count() > before.lock_count());
    let added = piece.map_or(0, |piece| piece.cells(before.rules()).count() as i64);
    Some(DropResult {
        score: after.score.saturating_sub(before.score),
        reward: read_stat(&simulator.game, target_stat) - stat_before,
        removed_cell_count: if after.placed_count() == after.lock_count() {
            count_filled_cells(&before) + added - count_filled_cells(&after)
        } else {
            0
        },
        is_fatal: after.outcome() == Some(Outcome::Lost),
    })
}

/// Returns whether `action` gives different pieces from the same state under different random seeds.
fn is_reroll(simulator: &mut Simulator, action: usize) -> bool {
    let Some(rollout_start) = simulator
        .start_test_game(None)
        .and_then(|()| simulator.advance_to_next_piece())
        .and_then(|()| simulator.capture_start())
    else {
        return false;
    };
    let mut kind_after = |seed| {
        simulator.seed = seed;
        simulator.restore_start(&rollout_start)?;
        simulator.apply_input(Input::Press(action))?;
        simulator
            .game
            .engine()
            .piece()
            .map(|piece| piece.queued_piece.kind)
    };
    let kinds: Option<Vec<usize>> = (1..=8).map(&mut kind_after).collect();
    kinds.is_some_and(|kinds| kinds.iter().any(|kind| *kind != kinds[0]))
}

#[cfg(test)]
mod tests {
    use luamino_script::Game;
    use luamino_testkit::variant_sources;

    use super::{ActionMap, FieldGeometry, RulesProfile};

    fn has_user_piece_handlers(edits: &str) -> bool {
        let game = Game::load(variant_sources("default", edits)).unwrap();
        let mut action_map = ActionMap::from_game(&game);
        let profile = RulesProfile::probe_rules(
            &game,
            &mut action_map,
            &FieldGeometry::from_rules(game.rules()),
        );
        profile.unwrap().has_user_piece_handlers
    }

    #[test]
    fn user_handler_for_each_piece_event_is_detected() {
        assert!(!has_user_piece_handlers(""));
        for event in ["spawn", "move", "rotate", "drop", "lock", "settle"] {
            assert!(
                has_user_piece_handlers(&format!("rules:on('{event}', function() end)")),
                "{event}"
            );
        }
    }
}
