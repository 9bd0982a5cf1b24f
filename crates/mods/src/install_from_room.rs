//! Installs the rules that a room's host sent as a mod.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use luamino_script::{Game, LoadOptions, Origin, ScriptError, Sources};
use luamino_versus::RulesetPackage;

use crate::error::ModResult;
use crate::install::PendingInstall;
use crate::loader::DiskSources;
use crate::pack::Pack;
use crate::{builtin, mod_scan};

/// The label that error messages show in place of a zip file's path.
const SOURCE_LABEL: &str = "(the room's rules)";

pub enum RoomInstallResult {
    Installed {
        title: String,

        main_script: PathBuf,
    },
    /// The player already has these rules. The string is the message to show.
    AlreadyAvailable(String),
    /// A different ruleset has the same name. The string is the message to show.
    NameConflict(String),
}

/// Installs `rules` as a mod. Unless `may_replace` is set, it never replaces or shadows another ruleset.
pub fn install_room_rules(
    rules: &RulesetPackage,
    may_replace: bool,
) -> ModResult<RoomInstallResult> {
    let scripts = &rules.snapshot.scripts;
    let name = format!("{:.80}", scripts.main.module_name());
    if scripts.main.origin == Origin::Builtin {
        let message = format!("{name} is built in, so there is nothing to keep");
        return Ok(RoomInstallResult::AlreadyAvailable(message));
    }
    let label = Path::new(SOURCE_LABEL);
    let pack = Pack::from_rules(rules).map_err(|error| error.with_path(label))?;
    pack.verify_scripts(&load_with_room_options(rules.to_sources(), rules)?)?;
    let pending = PendingInstall::from_pack(label, pack)?;
    if !may_replace {
        if is_installed(pending.name(), rules) {
            return Ok(RoomInstallResult::AlreadyAvailable(format!(
                "you have {name} already"
            )));
        }
        if let Some(existing_title) = pending.find_existing_title() {
            return Ok(RoomInstallResult::NameConflict(format!(
                "another {existing_title} is already installed"
            )));
        }
        // The name is untrusted, and an installed mod would shadow the built-in ruleset of that name.
        if builtin::is_builtin_name(&name.to_lowercase()) {
            return Ok(RoomInstallResult::NameConflict(format!(
                "another {name} is built in"
            )));
        }
    }
    Ok(RoomInstallResult::Installed {
        main_script: pending.install()?.main_script,
        title: pending.title,
    })
}

/// Returns whether the installed mod `name` has every file of `rules`. A copy that lacks one can be replaced.
fn is_installed(name: &str, rules: &RulesetPackage) -> bool {
    let Some(installed) = mod_scan::find_requirable_mod(name) else {
        return false;
    };
    let game = load_with_room_options(
        Arc::new(DiskSources::from_path(&installed.main_script)),
        rules,
    );
    game.is_ok_and(|game| RulesetPackage::from_game(&game) == *rules)
}

fn load_with_room_options(
    sources: Arc<dyn Sources>,
    rules: &RulesetPackage,
) -> Result<Game, ScriptError> {
    let load_options = LoadOptions {
        options: rules.snapshot.options.clone(),
        ..LoadOptions::default()
    };
    Game::load_with_options(sources, &load_options.with_print_disabled())
}
