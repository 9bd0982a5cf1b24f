//! Saves games and matches to replay files during play.

mod match_recorder;
mod recorder;
mod replay_file;
mod resume_marker;
mod writer;

pub use match_recorder::MatchRecorder;
pub(crate) use recorder::Recorder;
pub use recorder::SessionRanking;
pub(crate) use replay_file::ReplayFileWriter;
pub(crate) use writer::BackgroundWriter;
