//! Searches many pieces ahead without running Lua. `beam` is the beam search and `driver` allocates its node budget.
//! `line_clear` and `color_match` are the game models that it can search, configured from `rules.bot`.

mod beam;
mod color_match;
mod driver;
mod line_clear;
mod model;
mod reward;
mod weights;

pub(crate) use color_match::{ColorMatchConfig, create_color_match_search};
pub(crate) use driver::Search;
pub(crate) use line_clear::{LineClearConfig, create_line_clear_search};
pub use model::{Observation, PiecePlacement, Spin};
pub(crate) use model::{Prediction, SearchParams, SearchRequest};
pub use weights::NamedWeights;
pub(crate) use weights::list_weight_keys;
