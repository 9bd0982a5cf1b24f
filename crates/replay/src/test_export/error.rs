//! The reasons why a game cannot be exported as a Lua test.

use luamino_script::ScriptError;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TestExportError {
    /// The rules were edited during the game, and its inputs give another result under the current ones.
    RulesEdited,
    /// The inputs give another result, although the rules are unchanged.
    NotReproducible,
    /// The test would exceed the tick or work limit of a test case, or the size limit of a script.
    TooLarge,
    /// The seed exceeds the largest Lua integer, so it cannot be passed to `t.game`.
    SeedOutOfRange,
    /// Loading the scripts or copying `game.state` failed.
    Script(ScriptError),
}
