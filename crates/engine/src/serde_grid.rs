//! Serde adapters for the types of `luamino-grid`, which keep serde out of that crate's API. A serialised engine
//! only passes between two instances of the same program, and is never stored.

use luamino_grid::{Grid, Pose};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Serde's remote definition of [`Pose`].
#[derive(Serialize, Deserialize)]
#[serde(remote = "Pose")]
pub(crate) struct EncodedPose {
    x: i32,
    y: i32,
    rotation: u8,
}

pub(crate) mod optional_pose {
    use super::*;

    #[derive(Serialize, Deserialize)]
    struct PoseWrapper(#[serde(with = "EncodedPose")] Pose);

    pub(crate) fn serialize<S: Serializer>(
        pose: &Option<Pose>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        pose.map(PoseWrapper).serialize(serializer)
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(
        deserializer: D,
    ) -> Result<Option<Pose>, D::Error> {
        Ok(Option::deserialize(deserializer)?.map(|PoseWrapper(pose)| pose))
    }
}

pub(crate) mod grid {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(grid: &Grid, serializer: S) -> Result<S::Ok, S::Error> {
        (grid.width(), grid.height(), grid.rows()).serialize(serializer)
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Grid, D::Error> {
        let (width, height, rows): (i32, i32, Vec<u64>) = Deserialize::deserialize(deserializer)?;
        let mut grid = Grid::new(width, height).map_err(serde::de::Error::custom)?;
        for (y, row) in (0..).zip(rows) {
            grid.set_row(y, row);
        }
        Ok(grid)
    }
}
