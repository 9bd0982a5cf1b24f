//! Validates `rules.bot` against the ruleset's Lua code. The search plays a test game using the declared hints, and
//! each predicted stack and reward is compared with the actual result.

use luamino_script::{ClearRule, Game, RewardTable, ScriptError};

use crate::action_map::ActionMap;
use crate::eval::line_clear::FieldGeometry;
use crate::probe::{ClearKind, RulesProfile, favours_large_clears};
use crate::search::{Prediction, Spin};
use crate::search_engine::{HintValidity, MoveConstraints, SearchConfig, SearchEngine};
use crate::simulator::Simulator;
use crate::skill::Skill;
use crate::verification::{InputPath, VerificationResult, verify_move};

/// The number of pieces in the test game that runs before the bot plays.
const STARTUP_PIECE_COUNT: usize = 60;
/// The number of pieces in the test game that `luamino check` runs.
const CHECK_PIECE_COUNT: usize = 400;

/// A key of `rules.bot` that disagrees with the behaviour of the rules.
pub(crate) struct HintMismatch {
    /// The keys that may be wrong, most likely first.
    pub keys: Vec<&'static str>,
    pub message: String,
    /// Whether the key is inexact but still leads to good play, in which case the bot keeps it as an estimate.
    pub is_estimate: bool,
}

/// Checks the hints in `rules.bot`, and builds a search engine from those that pass.
pub(crate) struct HintValidator<'a> {
    pub config: SearchConfig<'a>,
    pub action_map: &'a mut ActionMap,
}

impl HintValidator<'_> {
    /// Builds a search engine from the hints that are exact or usable as estimates. Returns `None` if no search model
    /// supports the rules.
    pub(crate) fn build_search_engine(&mut self) -> Result<Option<SearchEngine>, ScriptError> {
        Ok(self.validate_hints(STARTUP_PIECE_COUNT)?.0)
    }

    /// Tests the hints for `piece_count` pieces, discarding each invalid one and retrying. Returns the resulting search
    /// engine and all mismatches.
    fn validate_hints(
        &mut self,
        piece_count: usize,
    ) -> Result<(Option<SearchEngine>, Vec<HintMismatch>), ScriptError> {
        let mut mismatches = Vec::from_iter(self.check_clear_kind());
        let mut hint_validity = HintValidity {
            is_clear_rule_valid: mismatches.is_empty(),
            are_rewards_valid: true,
        };
        loop {
            let search_engine =
                SearchEngine::from_config(&self.config, self.action_map, hint_validity);
            let Some(mut search_engine) = search_engine else {
                return Ok((None, mismatches));
            };
            let has_clear_rule =
                hint_validity.is_clear_rule_valid && self.config.game.bot_hints().clears.is_some();
            let mut mismatch = self.check_line_rewards(&search_engine);
            if mismatch
                .as_ref()
                .is_none_or(|mismatch| mismatch.is_estimate)
                && (has_clear_rule || search_engine.uses_declared_rewards)
                && !self.config.profile.has_infinite_loop
            {
                mismatch = self.check_by_playing(
                    &mut search_engine,
                    has_clear_rule,
                    piece_count,
                    mismatch,
                )?;
            }
            let Some(mismatch) = mismatch.take_if(|mismatch| !mismatch.is_estimate) else {
                mismatches.extend(mismatch);
                search_engine.search.reset();
                return Ok((Some(search_engine), mismatches));
            };
            match mismatch.keys[0] {
                "clears" => hint_validity.is_clear_rule_valid = false,
                _ => hint_validity.are_rewards_valid = false,
            }
            mismatches.push(mismatch);
        }
    }

    /// Compares the declared kind of clear (rows or colours) with the probed kind. This comes first, because the search
    /// cannot play a test game with the wrong model.
    fn check_clear_kind(&self) -> Option<HintMismatch> {
        let message = match (
            self.config.game.bot_hints().clears.as_ref()?,
            self.config.profile.clear_kind,
        ) {
            (ClearRule::Rows, ClearKind::Colors { .. }) => {
                "says that full rows clear, but matching tiles do"
            }
            (ClearRule::Groups(_) | ClearRule::Runs { .. }, ClearKind::Rows) => {
                "says that matching tiles clear, but full rows do"
            }
            _ => return None,
        };
        Some(HintMismatch {
            keys: vec!["clears"],
            message: message.into(),
            is_estimate: false,
        })
    }

    /// Returns the key of `rules.bot` whose reward table the search uses.
    fn get_reward_key(&self) -> &'static str {
        match self.config.game.bot_hints().attack {
            Some(_) => "attack",
            None => "score",
        }
    }

    /// Compares the declared reward of each line count with the probed one, because the test game may never make a
    /// small clear.
    fn check_line_rewards(&self, search_engine: &SearchEngine) -> Option<HintMismatch> {
        let RewardTable {
            lines,
            combo,
            max_extra: extra,
            ..
        } = &search_engine.rewards;
        let measured_rewards = (1..).zip(&self.config.profile.line_rewards);
        let mut measured_rewards = measured_rewards
            .filter(|_| search_engine.uses_declared_rewards && !search_engine.is_color_match);
        measured_rewards.find_map(|(line_count, actual): (usize, _)| {
            let line_reward = lines.get(line_count - 1).or(lines.last()).unwrap_or(&0.0);
            let expected =
                (line_reward + combo.first().unwrap_or(&0.0)) * self.config.profile.multiplier;
            let drop_reward = self.config.profile.drop_reward;
            // The probe's piece dropped a shorter distance onto the rows, so the measured reward is uncertain.
            let differs_beyond =
                |uncertainty: f64| (actual - expected).abs() > uncertainty / 2.0 + 0.01;
            let qualifier = if drop_reward > 0.0 { "about " } else { "" };
            differs_beyond(*extra).then(|| HintMismatch {
                keys: vec![self.get_reward_key()],
                is_estimate: self.has_correct_strategy(&search_engine.rewards),
                message: match differs_beyond(drop_reward) {
                    true => format!(
                        "says that {} yields {expected}, but it yields {qualifier}{actual}",
                        format_line_clear(line_count as u32)
                    ),
                    false => format!(
                        "omits the reward for dropping, so it needs extra = {drop_reward} or more"
                    ),
                },
            })
        })
    }

    /// Returns the declared and the measured reward for each line count, starting at one line.
    fn compare_line_rewards(&self, rewards: &RewardTable) -> impl Iterator<Item = (f64, f64)> {
        let profile = self.config.profile;
        let last_entry = std::iter::repeat(rewards.lines.last().unwrap_or(&0.0));
        let declared = rewards.lines.iter().chain(last_entry);
        let declared = declared.map(|reward| reward * profile.multiplier);
        declared.zip(profile.line_rewards.iter().copied())
    }

    /// Returns whether `rewards` leads to the correct decision on building for large clears. An undeclared bonus never
    /// makes building wrong, because the same moves still earn at least the declared reward.
    fn has_correct_strategy(&self, rewards: &RewardTable) -> bool {
        let profile = self.config.profile;
        let is_building = favours_large_clears(&rewards.lines, profile.line_rewards.len());
        let is_lower_bound = (self.compare_line_rewards(rewards))
            .all(|(declared, actual)| actual >= declared - profile.drop_reward / 2.0);
        is_building == favours_large_clears(&profile.line_rewards, profile.line_rewards.len())
            || (is_building && is_lower_bound)
    }

    /// Plays up to `piece_count` pieces and compares each result with its prediction. Returns the first mismatch that
    /// is not usable as an estimate, or else the first estimate, which may be the given `estimate`.
    fn check_by_playing(
        &mut self,
        search_engine: &mut SearchEngine,
        has_clear_rule: bool,
        piece_count: usize,
        mut estimate: Option<HintMismatch>,
    ) -> Result<Option<HintMismatch>, ScriptError> {
        let mut simulator = Simulator::new(self.config.game)?;
        // Rewards that are all scaled down by the same factor lead to the same moves.
        let largest_clear = self.compare_line_rewards(&search_engine.rewards).last();
        let mut scale = (largest_clear.filter(|(declared, _)| *declared > 0.0))
            .map(|(declared, actual)| actual / declared);
        for _ in 0..piece_count {
            let is_ready =
                simulator.advance_to_next_piece().is_some() && simulator.game.engine().is_falling();
            if !is_ready
                || !search_engine.set_root_from_game(
                    &simulator.game,
                    self.action_map,
                    MoveConstraints::default(),
                )
            {
                break;
            }
            let Some(prediction) = search_engine.find_best_move(Skill::DEFAULT_NODE_BUDGET, &[])
            else {
                break;
            };
            let input_path = InputPath::from_prediction(
                &prediction,
                search_engine,
                &simulator.game,
                self.action_map,
                0,
            );
            match verify_move(
                &mut simulator,
                self.action_map,
                search_engine,
                &prediction,
                &input_path,
            ) {
                None => break,
                Some(VerificationResult::StackMismatch) if has_clear_rule => {
                    return Ok(Some(HintMismatch {
                        keys: vec!["clears"],
                        message: format!(
                            "does not predict the stack that the rules produce after {}",
                            format_clear(&prediction)
                        ),
                        is_estimate: false,
                    }));
                }
                Some(VerificationResult::RewardMismatch {
                    predicted: expected,
                    actual,
                }) if search_engine.uses_declared_rewards => {
                    let mut keys = vec![self.get_reward_key()];
                    keys.extend((prediction.placement.spin != Spin::None).then_some("spins"));
                    let message = format!(
                        "says that {} yields {expected}, but it yields {actual}",
                        format_clear(&prediction)
                    );
                    let is_estimate = expected <= 0.0 || {
                        let scale = scale.get_or_insert(actual / expected).clamp(0.0, 1.0);
                        let large_clear_reward =
                            search_engine.compute_large_clear_reward(&simulator.game);
                        let tolerance = expected.max(large_clear_reward.unwrap_or(0.0)) / 2.0;
                        actual >= scale * (expected - tolerance)
                    };
                    let first_mismatch = estimate.get_or_insert(HintMismatch {
                        keys,
                        message,
                        is_estimate,
                    });
                    if !is_estimate {
                        first_mismatch.is_estimate = false;
                        break;
                    }
                }
                Some(_) => {}
            }
        }
        Ok(estimate)
    }
}

fn format_line_clear(row_count: u32) -> String {
    format!(
        "a clear of {row_count} line{}",
        if row_count == 1 { "" } else { "s" }
    )
}

fn format_clear(prediction: &Prediction) -> String {
    match (
        prediction.chain_length,
        prediction.cleared_rows.count_ones(),
        prediction.placement.spin,
    ) {
        (0, ..) => "a piece that clears nothing".into(),
        (chain_length, 0, _) => format!("a chain of {chain_length}"),
        (_, row_count, Spin::None) => format_line_clear(row_count),
        (_, row_count, _) => format!("{} by a spin", format_line_clear(row_count)),
    }
}

/// Probes the rules of `game`, and calls `callback` with a validator for them.
pub(crate) fn with_validator<T>(
    game: &Game,
    callback: impl FnOnce(&mut HintValidator) -> Result<T, ScriptError>,
) -> Result<T, ScriptError> {
    let mut action_map = ActionMap::from_game(game);
    let profile = RulesProfile::probe_rules(
        game,
        &mut action_map,
        &FieldGeometry::from_rules(game.rules()),
    )?;
    callback(&mut HintValidator {
        config: SearchConfig {
            game,
            profile: &profile,
            weights: &[],
            node_budget: u64::MAX,
        },
        action_map: &mut action_map,
    })
}

/// Returns the mismatches in `rules.bot`, using a longer test game than the one that runs before the bot plays.
pub(crate) fn find_mismatches(game: &Game) -> Result<Vec<HintMismatch>, ScriptError> {
    Ok(with_validator(game, |validator| {
        validator.validate_hints(CHECK_PIECE_COUNT)
    })?
    .1)
}
