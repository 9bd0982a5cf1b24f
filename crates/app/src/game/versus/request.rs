//! The parameters of a match as a menu or the command line requests it.

use std::sync::Arc;

use luamino_script::Sources;
use luamino_versus::PlayerKind;

use crate::game::ruleset_ref::RulesetRef;

/// One opponent in a requested match.
#[derive(Clone)]
pub struct RivalConfig {
    pub kind: PlayerKind,
    /// The rival's own ruleset. With `None`, it uses the ruleset of the match.
    pub sources: Option<Arc<dyn Sources>>,
}

#[derive(Clone)]
pub(crate) struct MatchRequest {
    pub ruleset: RulesetRef,
    pub rivals: Vec<RivalConfig>,
    /// The number of match wins that decides the series.
    pub first_to: u32,
}
