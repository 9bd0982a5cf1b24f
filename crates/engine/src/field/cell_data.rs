//! Per-cell data: a value that moves and is removed with its cell. A block stores only the value's index, so that
//! blocks stay small in games that have no cell data.

use super::Field;
use crate::Scalar;

impl Field {
    pub fn data(&self, x: i32, y: i32) -> Option<&Scalar> {
        self.cell_values
            .get(usize::from(self.get_block(x, y)?.data_index).checked_sub(1)?)
    }

    /// Sets or erases the data at (`x`, `y`). Returns false if the cell is empty, and so cannot hold data.
    pub(crate) fn set_data(&mut self, x: i32, y: i32, value: Option<Scalar>) -> bool {
        let Some(mut block) = self.get_block(x, y) else {
            return false;
        };
        match value {
            None => block.data_index = 0,
            Some(value) if block.data_index > 0 => {
                self.cell_values[usize::from(block.data_index) - 1] = value
            }
            Some(value) => {
                if self.cell_values.len() >= 2 * self.blocks.len() {
                    self.remove_unused_values();
                }
                self.cell_values.push(value);
                block.data_index = self.cell_values.len() as u16;
            }
        }
        self.set_block(x, y, Some(block));
        true
    }

    fn remove_unused_values(&mut self) {
        let old_values = std::mem::take(&mut self.cell_values);
        for block in self
            .blocks
            .iter_mut()
            .flatten()
            .filter(|block| block.data_index > 0)
        {
            self.cell_values
                .push(old_values[usize::from(block.data_index) - 1].clone());
            block.data_index = self.cell_values.len() as u16;
        }
    }
}
