//! Tunes the evaluator weights for a ruleset with an evolution strategy.
//!
//! Each round plays pairs of opposite perturbations of the weights, all on the same new seeds, and moves the weights
//! towards the better ones. Only the rank of each result counts, so an outlier cannot dominate the update.

use std::sync::Arc;

use luamino_engine::{Random, RngStream};
use luamino_script::{Sources, StartError, StartOptions};

use crate::batch::Batch;
use crate::planner::Planner;
use crate::runner::GameResult;
use crate::search::NamedWeights;

/// A weight is perturbed by up to this fraction of its magnitude, plus `BASE_PERTURBATION`.
const RELATIVE_PERTURBATION: f64 = 0.45;
const BASE_PERTURBATION: f64 = 8.0;
const MAX_WEIGHT: f64 = 10_000.0;

pub struct WeightTuner {
    /// The games that each set of weights plays. The seeds advance with each round.
    pub batch: Batch,
    pub round_count: u32,
    /// The number of pairs of opposite perturbations in each round.
    pub pair_count: u32,
}

impl WeightTuner {
    /// Returns the weights that the rules currently use, or `None` if no search model supports the rules.
    pub fn load_initial_weights(
        &self,
        sources: &Arc<dyn Sources>,
    ) -> Result<Option<NamedWeights>, StartError> {
        let mut game = self.batch.load_game(sources.clone())?;
        game.begin(&StartOptions::default())?;
        Ok(Planner::new(&game, self.batch.skill.node_budget, &[])?.weights())
    }

    /// Returns the weights that tuning from `initial_weights` finds to maximise the mean of `fitness`. After each
    /// round, `on_round` receives that round's mean fitness and the updated weights. An error includes the seed that
    /// failed.
    pub fn run(
        &self,
        sources: &Arc<dyn Sources>,
        initial_weights: &NamedWeights,
        fitness: impl Fn(&GameResult) -> f64,
        mut on_round: impl FnMut(f64, &NamedWeights),
    ) -> Result<NamedWeights, (u64, StartError)> {
        let to_named_weights = |weights: &[f64]| {
            let names = initial_weights.iter().map(|(name, _)| name.clone());
            let round_weight = |weight: &f64| weight.clamp(-MAX_WEIGHT, MAX_WEIGHT).round() as i32;
            NamedWeights::from_iter(names.zip(weights.iter().map(round_weight)))
        };
        let mut weights =
            Vec::from_iter(initial_weights.iter().map(|(_, weight)| f64::from(*weight)));
        let mut random = Random::new(self.batch.seed, RngStream::Rules);
        for round in 0..self.round_count {
            let batch = Batch {
                seed: self
                    .batch
                    .seed
                    .wrapping_add(u64::from(round) * self.batch.game_count),
                ..self.batch.clone()
            };
            let mut results = Vec::new();
            for _ in 0..self.pair_count {
                let sample_perturbation = |weight: &f64| {
                    (2.0 * random.next_fraction() - 1.0)
                        * (RELATIVE_PERTURBATION * weight.abs() + BASE_PERTURBATION)
                };
                let perturbations = Vec::from_iter(weights.iter().map(sample_perturbation));
                for sign in [1.0, -1.0] {
                    let perturbed_weights = weights.iter().zip(&perturbations);
                    let perturbed_weights = Vec::from_iter(
                        perturbed_weights
                            .map(|(weight, perturbation)| weight + sign * perturbation),
                    );
                    let game_results = batch.run_with_weights(
                        sources,
                        &to_named_weights(&perturbed_weights),
                        || (),
                    )?;
                    let mean =
                        game_results.iter().map(&fitness).sum::<f64>() / game_results.len() as f64;
                    results.push((mean, perturbed_weights));
                }
            }
            // The learning rate decays, which reduces the noise from the last rounds.
            let learning_rate = 1.0 - 0.7 * f64::from(round) / f64::from(self.round_count);
            weights = update_weights(&weights, &results, learning_rate);
            let mean = results.iter().map(|(mean, _)| mean).sum::<f64>() / results.len() as f64;
            on_round(mean, &to_named_weights(&weights));
        }
        Ok(to_named_weights(&weights))
    }
}

/// Returns `weights` moved towards each of `results` in proportion to the number of results that it beats, minus the
/// number that beat it.
fn update_weights(weights: &[f64], results: &[(f64, Vec<f64>)], learning_rate: f64) -> Vec<f64> {
    let result_count = results.len() as f64;
    let mut updated_weights = weights.to_vec();
    for (mean, perturbed_weights) in results {
        let net_wins: i32 = results
            .iter()
            .map(|(other_mean, _)| mean.total_cmp(other_mean) as i32)
            .sum();
        let update_factor =
            3.0 * learning_rate * f64::from(net_wins) / (result_count * result_count);
        for ((updated_weight, perturbed_weights), weight) in updated_weights
            .iter_mut()
            .zip(perturbed_weights)
            .zip(weights)
        {
            *updated_weight += update_factor * (perturbed_weights - weight);
        }
    }
    updated_weights
}
