//! The statistics of a game that are shown in the panel and used for high scores.

/// A statistic that the panel shows or that games are ranked by.
#[derive(Clone, Debug, PartialEq, Eq, Default)]
pub enum Stat {
    #[default]
    Score,
    Lines,
    Placed,
    Tick,
    /// A key of `game.state`.
    State(String),
}

impl Stat {
    /// Each built-in statistic with its Lua name.
    pub const NAMED: [(&'static str, Self); 4] = [
        ("score", Self::Score),
        ("lines", Self::Lines),
        ("placed", Self::Placed),
        ("tick", Self::Tick),
    ];

    /// Returns the built-in statistic called `key`, or else the `game.state` entry with that key.
    pub fn from_name(key: &str) -> Self {
        let builtin = Self::NAMED.into_iter().find(|(name, _)| *name == key);
        builtin.map_or_else(|| Self::State(key.into()), |(_, stat)| stat)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PanelStyle {
    Number,
    Pips,
    Bar,
    /// A number of ticks, shown as minutes and seconds.
    Time,
    Text,
}

/// The value at which a bar is full, or the number of pips.
#[derive(Clone, Debug, PartialEq)]
pub enum GaugeMax {
    Fixed(f64),
    Stat(Stat),
}

/// One call of `rules:show` or `rules:result`.
#[derive(Clone, Debug, PartialEq)]
pub struct PanelEntry {
    pub stat: Stat,
    pub label: String,
    pub style: PanelStyle,
    pub max: Option<GaugeMax>,
}

/// The ordering of finished games in a leaderboard.
#[derive(Clone, Debug, PartialEq, Eq, Default)]
pub struct RankingRule {
    pub by: Stat,
    pub lowest_first: bool,
    /// Whether lost games are excluded from the ranking.
    pub won_only: bool,
    /// The criteria that order games with equal values, by priority.
    pub tie_breaks: Vec<TieBreak>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TieBreak {
    pub by: Stat,
    pub lowest_first: bool,
}

/// `rules.splits`: a split time is recorded whenever the statistic `by` first reaches a multiple of `every`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splits {
    pub by: Stat,
    pub every: u32,
}

impl Splits {
    /// Returns the statistic's value at the split with the 0-based `index`.
    pub fn threshold(&self, index: usize) -> u64 {
        (index as u64 + 1) * u64::from(self.every)
    }
}
