//! Exports the current game as a Lua test file.

use std::path::Path;

use luamino_render::Language;
use luamino_replay::TestExportError;
use luamino_script::Origin;

use crate::game::solo::SoloGame;
use crate::platform::Platform;

/// Writes `solo_game` to the first unused `NAME_N_test.lua`. Returns its path, or an error message in `language`.
pub(crate) fn export_test(
    solo_game: &SoloGame,
    platform: &dyn Platform,
    language: Language,
) -> Result<String, String> {
    if solo_game.ruleset.is_from_replay() {
        return Err(language.get_text("test_of_replay").into());
    }
    if solo_game.hot_reload.load_error().is_some() {
        return Err(language.get_text("test_of_broken").into());
    }
    if solo_game.hot_reload.has_pending_edit() {
        return Err(language.get_text("test_of_edited").into());
    }
    let lua_source = solo_game
        .session
        .export_test_case()
        .map_err(|error| match error {
            TestExportError::RulesEdited => language.get_text("test_of_edited").into(),
            TestExportError::NotReproducible => language.get_text("test_unrepeatable").into(),
            TestExportError::TooLarge => language.get_text("test_too_large").into(),
            TestExportError::SeedOutOfRange => language.format_text("test_seed", i64::MAX),
            TestExportError::Script(script_error) => script_error.to_string(),
        })?;
    let sources = &solo_game.ruleset.sources;
    let main_script = sources.main_script_id();
    let label = sources.label(&main_script);
    let directory = match main_script.origin {
        Origin::User => Path::new(&label).parent().map(Path::to_path_buf),
        Origin::Builtin => platform
            .user_files()
            .get_test_directory(&main_script.module_name()),
    };
    let directory = directory.ok_or(language.get_text("no_home"))?;
    let mut file_number = 1;
    loop {
        let path = directory.join(format!(
            "{}_{file_number}_test.lua",
            main_script.module_name()
        ));
        match platform.user_files().create_file(&path, &lua_source) {
            Ok(true) => return Ok(path.display().to_string()),
            Ok(false) => file_number += 1,
            Err(error) => return Err(format!("{}: {error}", path.display())),
        }
    }
}
