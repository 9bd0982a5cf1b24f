//! The parsed form of `rules.bot`, which describes the rules to the bot. `docs/bot.md` explains each key.

use luamino_engine::{Picture, Stat};

/// The contents of `rules.bot`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BotHints {
    pub clears: Option<ClearRule>,
    pub spins: Option<SpinRule>,
    pub score: Option<RewardTable>,
    pub attack: Option<AttackHints>,
    /// The state key that lists the pieces left in the bag.
    pub bag_key: Option<String>,
    /// The stat that wins the game once it is high enough.
    pub wins_by: Option<Stat>,
    /// The index of the action that moves each tile of the piece to the next cell.
    pub cycle_action: Option<usize>,
    /// Each piece kind and rotation state from which the rules may reject a wall kick.
    pub no_kicks: Vec<(usize, u8)>,
    pub weights: Vec<(String, i32)>,
    /// The indices of the actions that have a function in `rules.bot.use`.
    pub usable_actions: Vec<usize>,
    /// The entries that name an action or piece that the bot cannot use: the path in `rules.bot`, and the reason.
    pub invalid_references: Vec<(Vec<String>, String)>,
    /// Each reference to `game.state`: the path in `rules.bot`, and the state key.
    pub state_keys: Vec<(Vec<String>, String)>,
    pub has_value: bool,
    pub has_goal: bool,
    pub has_wait: bool,
}

/// A constant, or the stat that holds the number.
#[derive(Clone, Debug, PartialEq)]
pub enum NumberSource {
    Constant(f64),
    Stat(Stat),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ClearRule {
    Rows,
    /// A connected group of at least this many matching tiles clears.
    Groups(NumberSource),
    /// A straight line of at least `min_length` matching tiles clears.
    Runs {
        min_length: NumberSource,
        diagonals: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct SpinRule {
    /// The spin pattern: `#` marks the piece, and `f` and `b` mark its front and back corners.
    pub picture: Picture,
    /// The number of corners that must be filled.
    pub min_corners: u32,
}

/// The score or attack that clears yield. The last entry of each list also applies to all higher indices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RewardTable {
    pub lines: Vec<f64>,
    pub spin: Vec<f64>,
    pub mini: Vec<f64>,
    pub combo: Vec<f64>,
    pub perfect_clear: Vec<f64>,
    pub perfect_clear_total: Option<f64>,
    /// The reward for each cleared cell, indexed by chain step.
    pub chain_steps: Vec<f64>,
    /// The number of lines that makes a clear difficult (for back-to-back) without a spin.
    pub difficult_line_count: Option<u32>,
    pub back_to_back_multiplier: f64,
    pub back_to_back_bonus: f64,
    pub multiplier: Option<NumberSource>,
    /// The maximum additional reward for one piece.
    pub max_extra: f64,
    /// The stat that counts consecutive clears.
    pub combo_key: Option<Stat>,
    /// The stat that records whether the last clear was difficult.
    pub back_to_back_key: Option<Stat>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AttackHints {
    pub rewards: RewardTable,
    pub sent: Stat,
    pub incoming: Stat,
    /// The maximum number of garbage rows or cells received after one lock.
    pub cap: NumberSource,
    /// The number of garbage cells for each line of attack, if garbage does not arrive as rows.
    pub cells_per_line: Option<f64>,
}

/// What the pieces in the queue must achieve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Empty,
    /// Clear this many more lines.
    Lines(u32),
    /// Clear this many lines at once with a full spin.
    Spin(u32),
}
