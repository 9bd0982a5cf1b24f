//! Computes the score or attack of a clear from a reward table.

use luamino_script::RewardTable;

use super::model::Spin;

/// The combo and back-to-back state that carries over from one piece to the next.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct ComboState {
    pub combo: u8,
    pub back_to_back: bool,
}

/// Returns the entry of `table` at the one-based `ordinal`, or the last entry if `ordinal` is beyond the end. Returns
/// `None` if `ordinal` is 0 or `table` is empty.
pub(super) fn get_table_entry(table: &[f64], ordinal: u32) -> Option<f64> {
    let index = (ordinal as usize).min(table.len()).checked_sub(1)?;
    Some(table[index])
}

/// Returns the reward for clearing `line_count` lines, and the combo state after the clear.
pub(super) fn compute_line_clear_reward(
    rewards: &RewardTable,
    combo_state: ComboState,
    line_count: u32,
    spin: Spin,
    is_perfect_clear: bool,
) -> (f64, ComboState) {
    let spin_reward = match spin {
        Spin::None => None,
        Spin::Mini => get_table_entry(&rewards.mini, line_count),
        Spin::Full => get_table_entry(&rewards.spin, line_count),
    };
    let is_difficult = spin != Spin::None
        || rewards
            .difficult_line_count
            .is_some_and(|difficult_line_count| line_count >= difficult_line_count);
    let combo = combo_state.combo.saturating_add(1);
    let mut reward = spin_reward
        .or(get_table_entry(&rewards.lines, line_count))
        .unwrap_or(0.0);
    if is_difficult && combo_state.back_to_back {
        reward = reward * rewards.back_to_back_multiplier + rewards.back_to_back_bonus;
    }
    reward += get_table_entry(&rewards.combo, combo.into()).unwrap_or(0.0);
    if is_perfect_clear {
        let with_bonus =
            reward + get_table_entry(&rewards.perfect_clear, line_count).unwrap_or(0.0);
        reward = rewards.perfect_clear_total.unwrap_or(with_bonus);
    }
    let combo_state = ComboState {
        combo: if rewards.combo_key.is_some() {
            combo
        } else {
            0
        },
        back_to_back: is_difficult && rewards.back_to_back_key.is_some(),
    };
    (reward, combo_state)
}
