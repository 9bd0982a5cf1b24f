//! Implements `require`: resolves a module name to a user script, a required mod's script or a built-in script.

use luamino_engine::{Edition, format_unknown_name};
use mlua::{Lua, Table};

use super::edition_2_overrides::is_overridable;
use super::modules::{LoadState, LoadedModule, Modules};
use super::runtime::Runtime;
use crate::{
    Origin, REQUIRED_MODS, ScriptError, ScriptId, list_parent_prefixes, split_parent_prefix,
};

impl Runtime {
    pub(super) fn load_main_script(&self, lua: &Lua, env: Table) -> mlua::Result<LoadedModule> {
        let mut modules = self.modules.borrow_mut();
        let main = modules.sources.main_script_id();
        let not_found_error =
            ScriptError::from_file(&modules.sources.label(&main), "there is no such file");
        match modules
            .find_or_read_script(main)
            .and_then(|found| found.ok_or(not_found_error))
        {
            Ok(index) => modules.compile(lua, index, self.edition, env),
            Err(error) => Err(self.abort(error)),
        }
    }

    /// Resolves and compiles the module `name`. `host_modules` are only used to suggest a name if it is not found.
    pub(super) fn load_module(
        &self,
        lua: &Lua,
        name: &str,
        env: Table,
        host_modules: Vec<String>,
    ) -> mlua::Result<LoadedModule> {
        let is_plain = |part: &str| !part.is_empty() && !part.contains(['\\', ':', '\0']);
        if !name.split(['.', '/']).all(is_plain) {
            return Err(mlua::Error::runtime(format!(
                "require cannot leave the ruleset's directory: \"{name}\" is not a name such as \"parts.bomb\""
            )));
        }
        let mut modules = self.modules.borrow_mut();
        let mut is_circular = false;
        for id in modules.list_candidates(lua, name, self.edition) {
            match modules
                .find_or_read_script(id)
                .map_err(|error| self.abort(error))?
            {
                Some(index) if modules.scripts[index].load_state == LoadState::Running => {
                    is_circular = true
                }
                Some(index) => return modules.compile(lua, index, self.edition, env),
                None => {}
            }
        }
        if is_circular {
            let reason =
                format!("\"{name}\" is still loading: files require each other in a circle");
            return Err(mlua::Error::runtime(reason));
        }
        let known_modules = modules
            .sources
            .list_scripts()
            .into_iter()
            .map(|id| id.module_name());
        Err(mlua::Error::runtime(format_unknown_name(
            "module",
            name,
            known_modules.chain(host_modules),
        )))
    }
}

impl Modules {
    /// Returns the scripts that `name` can mean to the script that is calling `require`, in order of precedence.
    fn list_candidates(&self, lua: &Lua, name: &str, edition: Edition) -> Vec<ScriptId> {
        let stem = name.replace('.', "/");
        let create_user_id =
            |directory: &str| ScriptId::new(Origin::User, format!("{directory}{stem}.lua"));
        let builtin = ScriptId::new(Origin::Builtin, format!("{stem}.lua"));
        let requirer = self
            .find_requirer(lua)
            .map(|script| &self.scripts[script].id);
        if let Some(id) = requirer.filter(|id| id.origin == Origin::Builtin) {
            if edition <= Edition::SECOND && !is_overridable(&id.module_name(), name) {
                return vec![builtin, create_user_id("")];
            }
            let scripts = self.scripts.iter();
            let loading = scripts.filter(|script| script.load_state == LoadState::Running);
            let mods = loading.filter_map(|script| script.id.mod_directory());
            return [""]
                .into_iter()
                .chain(mods)
                .map(create_user_id)
                .chain(list_parent_prefixes().map(|prefix| create_user_id(&prefix)))
                .chain([builtin])
                .collect();
        }
        list_module_candidates(
            requirer
                .and_then(ScriptId::mod_directory)
                .unwrap_or_default(),
            &stem,
        )
    }

    /// Returns the index of the script that is calling `require`.
    fn find_requirer(&self, lua: &Lua) -> Option<usize> {
        // After the tail call `return require(...)`, the innermost line belongs to an outer script that is still loading.
        let has_run = |script: &usize| self.scripts[*script].load_state != LoadState::Running;
        let innermost = self
            .find_innermost_line(lua)
            .map(|location| location.script);
        innermost.filter(has_run).or(self.find_loading_script())
    }
}

/// Returns the scripts that the path `stem`, which has no extension, can mean to a script that is not built in, in order of
/// precedence. `mod_prefix` is that script's [`ScriptId::mod_directory`], or empty.
///
/// A variant or a test sees its own directory and then those above it, up to its mod's root. A required mod sees its own
/// files and the mods that it carries, not its requirer's files.
pub(crate) fn list_module_candidates(mod_prefix: &str, stem: &str) -> Vec<ScriptId> {
    let first_parent_index = match split_parent_prefix(mod_prefix) {
        Some((index, "")) => index + 1,
        _ if mod_prefix.is_empty() => 0,
        _ => usize::MAX,
    };
    let parents = list_parent_prefixes().skip(first_parent_index);
    let directories: Vec<String> = [mod_prefix.into()].into_iter().chain(parents).collect();
    let outer_directories =
        (mod_prefix.rmatch_indices(REQUIRED_MODS)).map(|(start, _)| &mod_prefix[..start]);
    let (mod_name, file) = stem.split_once('/').unwrap_or((stem, stem));
    let local_files = directories
        .iter()
        .map(|directory| format!("{directory}{stem}.lua"));
    let required_files = (directories
        .iter()
        .map(String::as_str)
        .chain(outer_directories))
    .map(|directory| format!("{directory}{REQUIRED_MODS}{mod_name}/{file}.lua"));
    local_files
        .chain(required_files)
        .map(|path| ScriptId::new(Origin::User, path))
        .chain([ScriptId::new(Origin::Builtin, format!("{stem}.lua"))])
        .collect()
}
