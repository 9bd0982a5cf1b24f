//! The beam search, configured for one ruleset. It receives the state that a player can see and returns moves.

use luamino_engine::{BuiltinAction, Engine, QueuedPiece, Stat};
use luamino_grid::Pose;
use luamino_script::{ClearRule, Data, Game, Goal, NumberSource, RewardTable, ScriptError};

use crate::ActionSet;
use crate::action_map::{ActionMap, is_instant_gravity};
use crate::bag_probe::read_bag;
use crate::probe::{ClearKind, RulesProfile, favours_large_clears};
use crate::search::{
    ColorMatchConfig, LineClearConfig, NamedWeights, Observation, PiecePlacement, Prediction,
    Search, SearchParams, SearchRequest, create_color_match_search, create_line_clear_search,
};
use crate::validation::with_validator;

/// The fall delays, in ticks per row, below which a piece may not reach the walls over a high stack. The first applies
/// without a lock delay, and the second with one.
const FAST_GRAVITY_DELAYS: [f64; 2] = [3.0, 0.4];
/// The minimum node budget for building chains. With less, a long chain is more likely to cause a top-out than to fire.
const MIN_NODES_FOR_CHAINS: u64 = 500;

/// In a colour-match game, a large clear is valued as this many tiles of the first chain step.
const LARGE_CLEAR_TILE_COUNT: f64 = 100.0;

/// The reason why no search can be built for a ruleset.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SearchEngineError {
    #[error(transparent)]
    Script(#[from] ScriptError),
    #[error(
        "the search cannot play these rules: they have custom clears or moves that rules.bot does not describe"
    )]
    UnsupportedRules,
}

/// Records which parts of `rules.bot` have not failed validation.
#[derive(Clone, Copy)]
pub(crate) struct HintValidity {
    pub is_clear_rule_valid: bool,
    pub are_rewards_valid: bool,
}

/// The inputs from which a [`SearchEngine`] is built.
pub(crate) struct SearchConfig<'a> {
    pub game: &'a Game,
    pub profile: &'a RulesProfile,
    /// Evaluator weights that override those in `rules.bot.weights`.
    pub weights: &'a [(String, i32)],
    /// The number of nodes that the search will be given for each piece.
    pub node_budget: u64,
}

/// A beam search together with the reward table and parameters of one ruleset.
pub struct SearchEngine {
    pub(crate) search: Box<dyn Search>,
    /// The stat that the search maximises. `rewards` gives the amount that each clear adds to it.
    pub(crate) target_stat: Stat,
    pub(crate) rewards: RewardTable,
    /// Whether `rewards` was declared in `rules.bot`, rather than measured by probing.
    pub(crate) uses_declared_rewards: bool,
    pub(crate) is_color_match: bool,
    /// The amount that a large clear adds to `target_stat`, before the multiplier. It is `None` if that amount is
    /// unknown or the search does not optimise it.
    large_clear_reward: Option<f64>,
    params: SearchParams,
    /// The source of the number of matching tiles that clear. It is `None` in a line-clear game.
    min_match_size: Option<NumberSource>,
}

impl SearchEngine {
    /// Builds a search engine for the rules of `game`. Fails if a script fails or no search model supports the rules.
    pub fn new(game: &Game) -> Result<Self, SearchEngineError> {
        with_validator(game, |validator| validator.build_search_engine())?
            .ok_or(SearchEngineError::UnsupportedRules)
    }

    /// Builds the search for the rules in `config`. Returns `None` if no search model supports those rules.
    pub(crate) fn from_config(
        config: &SearchConfig,
        action_map: &ActionMap,
        hint_validity: HintValidity,
    ) -> Option<Self> {
        let (game, profile) = (config.game, config.profile);
        let (rules, hints) = (&action_map.rules, game.bot_hints());
        let weights = &[&hints.weights, config.weights].concat();
        let optimizes_score = profile.target_stat == Stat::Score
            && (rules.rank.by == Stat::Score || profile.objective.is_some());
        let declared_rewards = match &hints.attack {
            Some(attack) => Some(&attack.rewards),
            None => hints.score.as_ref().filter(|_| optimizes_score),
        };
        let declared_rewards = declared_rewards.filter(|_| hint_validity.are_rewards_valid);
        let has_measured_rewards = (optimizes_score || profile.target_stat != Stat::Score)
            && profile.line_rewards.iter().any(|reward| *reward > 0.0);
        let rewards = declared_rewards.cloned().unwrap_or_else(|| RewardTable {
            lines: match has_measured_rewards {
                true => profile
                    .base_line_rewards
                    .as_ref()
                    .unwrap_or(&profile.line_rewards)
                    .clone(),
                false => (1..=profile.line_rewards.len())
                    .map(|lines| lines as f64)
                    .collect(),
            },
            back_to_back_multiplier: 1.0,
            max_extra: profile.drop_reward,
            ..RewardTable::default()
        });
        let (min_match_size, diagonals) = match hints
            .clears
            .clone()
            .filter(|_| hint_validity.is_clear_rule_valid)
        {
            Some(ClearRule::Groups(min_match_size)) => (Some(min_match_size), None),
            Some(ClearRule::Runs {
                min_length: min_match_size,
                diagonals,
            }) => (Some(min_match_size), Some(diagonals)),
            Some(ClearRule::Rows) | None => (None, None),
        };
        let hold_actions = action_map.get_action_set(&[BuiltinAction::Hold]);
        let search = if min_match_size.is_some() {
            let cells_per_line = hints
                .attack
                .as_ref()
                .and_then(|attack| attack.cells_per_line);
            let color_search = create_color_match_search(&ColorMatchConfig {
                rules,
                diagonals,
                rewards: &rewards,
                cells_cancelled_per_reward: cells_per_line.unwrap_or(0.0),
                can_cycle: hints.cycle_action.is_some(),
                may_build_chains: config.node_budget >= MIN_NODES_FOR_CHAINS,
                weights,
            });
            color_search
                .filter(|_| profile.unmodelled_actions & !action_map.get_rotation_actions() == 0)?
        } else {
            let is_line_clear = hint_validity.is_clear_rule_valid
                && hints.clears == Some(ClearRule::Rows)
                || profile.has_standard_line_clears
                    && !matches!(profile.clear_kind, ClearKind::Colors { .. });
            if !is_line_clear
                || profile.unmodelled_actions | profile.routine_actions & !hold_actions != 0
            {
                return None;
            }
            create_line_clear_search(&LineClearConfig {
                rules,
                rewards: &rewards,
                spins: hints
                    .spins
                    .as_ref()
                    .filter(|_| declared_rewards.is_some() || hints.has_goal),
                has_hold: profile.routine_actions & hold_actions != 0,
                builds_large_clears: profile.has_space_to_build
                    && favours_large_clears(&rewards.lines, profile.line_rewards.len()),
                stride: action_map.stride,
                weights,
            })
        };
        let large_clear_reward = match (min_match_size.is_some(), declared_rewards.is_some()) {
            (true, _) => rewards
                .chain_steps
                .first()
                .map(|reward| reward * LARGE_CLEAR_TILE_COUNT),
            // The multiplier is unknown, so no bonus can be weighed against a clear.
            (false, false) if profile.base_line_rewards.is_some() => None,
            (false, false) if !has_measured_rewards => optimizes_score.then_some(0.0),
            (false, _) => rewards
                .lines
                .iter()
                .take(profile.line_rewards.len())
                .copied()
                .reduce(f64::max),
        };
        let mut search_engine = Self {
            large_clear_reward,
            search,
            target_stat: profile.target_stat.clone(),
            rewards,
            uses_declared_rewards: declared_rewards.is_some(),
            is_color_match: min_match_size.is_some(),
            params: SearchParams::default(),
            min_match_size,
        };
        search_engine.update_params(game, action_map, 0);
        Some(search_engine)
    }

    /// Updates the search parameters that can change during play, such as gravity and the available moves.
    fn update_params(&mut self, game: &Game, action_map: &ActionMap, disabled_actions: ActionSet) {
        let settings = *game.engine().settings();
        let fast_gravity_delay = FAST_GRAVITY_DELAYS[usize::from(settings.lock_delay.is_some())];
        let garbage_cap = game.bot_hints().attack.as_ref().map(|attack| &attack.cap);
        let read_integer = |source: Option<&NumberSource>| {
            source.map_or(0, |source| game.resolve_number(source) as u32)
        };
        self.params = SearchParams {
            moves: action_map.get_moves(&settings, disabled_actions),
            is_survival_mode: settings
                .fall_delay
                .is_some_and(|delay| delay < fast_gravity_delay),
            garbage_cap: read_integer(garbage_cap),
            min_match_size: read_integer(self.min_match_size.as_ref()),
        };
    }

    /// Returns the current multiplier of all rewards in `game`.
    pub(crate) fn read_multiplier(&self, game: &Game) -> f64 {
        let multiplier = self.rewards.multiplier.as_ref();
        multiplier.map_or(1.0, |multiplier| game.resolve_number(multiplier).max(1.0))
    }

    /// Returns the reward of a large clear in `game`, which is the scale for judging prediction errors. Returns `None`
    /// if that reward is unknown or the search does not optimise it.
    pub(crate) fn compute_large_clear_reward(&self, game: &Game) -> Option<f64> {
        Some(self.large_clear_reward? * self.read_multiplier(game))
    }

    /// Returns the state of `game` that a player can see, including the contents of the bag.
    pub fn observe_game(&self, game: &Game) -> Observation {
        Observation {
            bag: read_bag(game),
            ..self.observe_without_bag(game)
        }
    }

    fn observe_without_bag(&self, game: &Game) -> Observation {
        let read_stat =
            |key: &Option<Stat>| key.as_ref().map_or(Data::Nil, |key| game.get_stat(key));
        let incoming = game.bot_hints().attack.as_ref().map(|attack| {
            let lines = game.get_stat(&attack.incoming).as_number().unwrap_or(0.0);
            lines * attack.cells_per_line.unwrap_or(1.0)
        });
        let engine = game.engine();
        let active_piece = engine.piece().map(|piece| &piece.queued_piece);
        Observation {
            grid: engine.field().grid().clone(),
            pieces: active_piece
                .into_iter()
                .chain(engine.previews())
                .cloned()
                .collect(),
            held: engine.held.clone(),
            can_hold: engine.can_hold,
            combo: read_stat(&self.rewards.combo_key)
                .as_number()
                .unwrap_or(0.0) as u32,
            back_to_back: read_stat(&self.rewards.back_to_back_key) == Data::Boolean(true),
            bag: Vec::new(),
            incoming_garbage: incoming.unwrap_or(0.0) as u32,
        }
    }

    /// Sets the root of the search to `observation`. The existing subtree is reused if that state was already searched.
    pub fn set_observation(&mut self, observation: &Observation) {
        // There is no randomizer to sample here, so without a preview the search cannot build for future pieces.
        let is_survival_mode = self.params.is_survival_mode || observation.pieces.len() < 2;
        self.search.set_root(&SearchRequest {
            observation,
            field: None,
            start_pose: None,
            goal: None,
            params: SearchParams {
                is_survival_mode,
                ..self.params
            },
        });
    }

    /// Sets the root of the search to the current state of `game`. Returns false if the model cannot represent it.
    pub(crate) fn set_root_from_game(
        &mut self,
        game: &Game,
        action_map: &ActionMap,
        constraints: MoveConstraints,
    ) -> bool {
        self.update_params(game, action_map, constraints.disabled_actions);
        let engine = game.engine();
        let mut observation = self.observe_without_bag(game);
        observation.can_hold &=
            action_map.get_action_set(&[BuiltinAction::Hold]) & constraints.disabled_actions == 0;
        self.search.set_root(&SearchRequest {
            observation: &observation,
            field: Some(engine.field()),
            start_pose: get_start_pose(&engine, constraints.is_replanning),
            goal: constraints.goal,
            params: self.params,
        })
    }

    /// Searches about `node_budget` more nodes, and returns the number searched: 0 if the search is exhausted.
    pub fn expand_nodes(&mut self, node_budget: u64) -> u64 {
        self.search.expand_nodes(node_budget)
    }

    /// Returns the placements of the first move, best first.
    pub fn list_moves(&self) -> Vec<PiecePlacement> {
        let best = self
            .search
            .get_principal_variation(1)
            .pop()
            .map(|prediction| prediction.placement);
        let all = self.search.list_first_moves().into_iter();
        let others = all
            .map(|prediction| prediction.placement)
            .filter(|placement| Some(*placement) != best);
        best.into_iter().chain(others).collect()
    }

    /// Returns the number of pieces in the principal variation.
    pub fn plan_depth(&self) -> usize {
        self.search.get_principal_variation(usize::MAX).len()
    }

    /// Spends `node_budget` on the known pieces and the sampled `sampled_sequences`, and returns the best first move, if any.
    pub(crate) fn find_best_move(
        &mut self,
        node_budget: u64,
        sampled_sequences: &[Vec<QueuedPiece>],
    ) -> Option<Prediction> {
        self.search.search_move(node_budget, sampled_sequences);
        self.search.get_principal_variation(1).pop()
    }

    pub(crate) fn weights(&self) -> NamedWeights {
        self.search.weights()
    }
}

/// The constraints on one decision.
#[derive(Clone, Copy, Default)]
pub(crate) struct MoveConstraints {
    pub disabled_actions: ActionSet,
    /// Whether an earlier plan for this piece has failed.
    pub is_replanning: bool,
    pub goal: Option<Goal>,
}

/// Returns the pose from which to search, or `None` if searching from the spawn pose is equivalent.
fn get_start_pose(engine: &Engine, is_replanning: bool) -> Option<Pose> {
    const MAX_ROWS_BELOW_SPAWN: i32 = 2;
    let piece = engine.piece()?;
    let spawn_pose = piece.kind(engine.rules()).entry_pose(engine.rules(), 0);
    let has_fallen = piece.pose.y < spawn_pose.y - MAX_ROWS_BELOW_SPAWN
        && !is_instant_gravity(engine.settings());
    let has_moved = (piece.pose.x, piece.pose.rotation) != (spawn_pose.x, 0);
    (is_replanning || has_fallen || has_moved).then_some(piece.pose)
}
