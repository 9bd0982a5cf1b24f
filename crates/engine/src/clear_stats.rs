//! Statistics of line clears.

use serde::{Deserialize, Serialize};

use crate::Clear;

/// The clear counts of a game, for display to the player. A restart does not reset them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClearStats {
    pub clear_count: u32,
    pub line_count: u64,
    /// The numbers of clears of one, two, three, and four or more lines.
    pub counts_by_size: [u32; 4],
    pub longest_chain: u32,
}

impl ClearStats {
    pub(crate) fn record_clear(&mut self, clear: &Clear) {
        self.clear_count = self.clear_count.saturating_add(1);
        self.line_count += u64::from(clear.lines);
        self.longest_chain = self.longest_chain.max(clear.chain);
        if let Some(size_index) = (clear.lines.min(4) as usize).checked_sub(1) {
            self.counts_by_size[size_index] = self.counts_by_size[size_index].saturating_add(1);
        }
    }
}
