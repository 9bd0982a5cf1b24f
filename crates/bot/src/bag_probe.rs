//! Reads the bag that `rules.bot.bag` names, and determines which pieces the rules refill it with.

use luamino_script::Game;

use crate::simulator::{RolloutStart, Simulator};

/// Pieces in a bag, as sorted indices of their kinds.
pub struct BagContents {
    /// The pieces that remain in the bag after the previews.
    pub current: Vec<usize>,
    /// The pieces in the bag immediately after a refill.
    pub filled: Vec<usize>,
}

/// Inspects a ruleset's bag randomizer by running it in a forked game.
pub struct BagProbe {
    simulator: Simulator,
}

impl BagProbe {
    /// Returns `None` if the rules of `game` describe no bag.
    pub fn new(game: &Game) -> Option<Self> {
        game.bot_hints().bag_key.as_ref()?;
        Simulator::new(game)
            .ok()
            .map(|simulator| Self { simulator })
    }

    /// Generates the rest of the bag in a fork of `game`, plus one piece to trigger a refill. Returns `None` if a
    /// script fails, or if the generated pieces are not those in the bag.
    pub fn read_contents(&mut self, game: &Game) -> Option<BagContents> {
        let current = read_bag(game);
        self.simulator
            .restore_start(&RolloutStart::from_game(game).ok()?)?;
        let generated_pieces = self
            .simulator
            .run_guarded(|fork| fork.generate_future_pieces(current.len() + 1))?;
        let mut generated_kinds = Vec::from_iter(generated_pieces.iter().map(|piece| piece.kind));
        let mut filled = read_bag(&self.simulator.game);
        filled.push(generated_kinds.pop()?);
        filled.sort_unstable();
        generated_kinds.sort_unstable();
        // A refill of one piece is indistinguishable from a randomizer that ignores the bag.
        (generated_kinds == current && filled.len() > 1).then_some(BagContents { current, filled })
    }
}

/// Returns the sorted piece kinds in the bag of `game`. The list is empty if the rules describe no bag.
pub(crate) fn read_bag(game: &Game) -> Vec<usize> {
    let Some((key, state)) = game
        .bot_hints()
        .bag_key
        .as_ref()
        .zip(game.copy_state().ok())
    else {
        return Vec::new();
    };
    let names = state.get(key).entries().iter();
    let mut kinds =
        Vec::from_iter(names.flat_map(|(_, name)| game.rules().find_piece(&name.to_string())));
    kinds.sort_unstable();
    kinds
}
