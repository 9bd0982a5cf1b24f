//! The flags that set the speed and the search budget of the bots in a match.

use std::time::Duration;

use clap::value_parser;
use luamino_bot::Skill;
use luamino_frontend::ExternalBotConfig;
use luamino_tools::bot_flags::parse_pps;

pub(super) const MAX_THINK_MS: u64 = 60_000;

#[derive(clap::Args)]
pub(super) struct BotArgs {
    /// Every bot plays this many pieces a second, with no misdrops, whatever its level
    #[arg(long = "pps", value_name = "N", value_parser = parse_pps, allow_negative_numbers = true)]
    pps: Option<f64>,
    /// Milliseconds that a tbp: bot may think before it is asked for a move [default: 20]
    #[arg(long = "think-ms", value_name = "N", value_parser = value_parser!(u64).range(..=MAX_THINK_MS))]
    think_ms: Option<u64>,
    /// Built-in bots evaluate about this many positions for each piece, whatever their level
    #[arg(long = "nodes", value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
}

impl BotArgs {
    pub(super) fn is_any_set(&self) -> bool {
        self.pps.is_some() || self.think_ms.is_some() || self.nodes.is_some()
    }

    /// Returns `level_skill` with the overrides of these flags applied.
    pub(super) fn override_skill(&self, level_skill: Skill) -> Skill {
        Skill {
            pps: self.pps.or(level_skill.pps),
            misdrop_rate: self.pps.map_or(level_skill.misdrop_rate, |_| 0.0),
            node_budget: self.nodes.unwrap_or(level_skill.node_budget),
        }
    }

    pub(super) fn to_external_config(&self) -> ExternalBotConfig {
        ExternalBotConfig {
            think_time: (self.think_ms)
                .map_or(ExternalBotConfig::DEFAULT.think_time, Duration::from_millis),
            pps: self.pps,
        }
    }
}
