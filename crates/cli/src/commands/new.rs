//! `luamino new`: creates a mod's directory from templates.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use luamino_engine::is_same_name;
use luamino_mods::mod_layout;
use luamino_mods::rulesets::{self, RulesetEntry};
use luamino_script::{DEFINITIONS, Game, Origin};
use luamino_tools::stdio::{stderr, stdout};
use luamino_tools::{CommandError, CommandResult};
use luamino_versus::RulesetPackage;

#[derive(clap::Args)]
pub(crate) struct NewArgs {
    /// The directory to create, which also names the ruleset in it
    name: PathBuf,
    /// The ruleset to start from
    #[arg(long = "from", value_name = "RULESET", default_value = rulesets::DEFAULT)]
    from: String,
}

pub(crate) fn run(args: &NewArgs) -> CommandResult {
    let directory = &args.name;
    let name = directory
        .file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default();
    let is_valid_name = name
        .chars()
        .all(|character| character.is_alphanumeric() || "_- ".contains(character));
    if name.trim().is_empty()
        || !is_valid_name
        || mod_layout::is_test(Path::new(&format!("{name}.lua")))
    {
        let rule = "use letters, digits, - and _, and do not end with _test";
        return Err(CommandError::Usage(format!(
            "\"{}\" cannot name a ruleset: {rule}",
            directory.display()
        )));
    }
    let files = generate_files(name, &args.from)?;
    fs::create_dir(directory).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            CommandError::from_file(directory, "this already exists, and nothing was changed")
        }
        _ => CommandError::from_file(directory, error),
    })?;
    if let Err(error) = write_files(directory, files) {
        // The write error is more informative than a cleanup error would be.
        let _ = fs::remove_dir_all(directory);
        return Err(error);
    }
    let quote_path = |path: &Path| match path.display().to_string() {
        text if text.contains(' ') => format!("\"{text}\""),
        text => text,
    };
    let (script, directory) = (
        quote_path(&directory.join(format!("{name}.lua"))),
        quote_path(directory),
    );
    let hides_new_mod =
        |entry: &RulesetEntry| entry.path.is_some() && is_same_name(&entry.name, name);
    if rulesets::list_all().iter().any(hides_new_mod) {
        let note = "is also the name of an installed mod, so always start this one by its path";
        writeln!(stderr(), "note: \"{name}\" {note}")?;
    }
    let (play, test) = ("play it; each save applies at once", "run its tests");
    let advice = format!("  luamino {script}    # {play}\n  luamino test {directory}    # {test}");
    Ok(writeln!(stdout(), "Made {script}\n{advice}")?)
}

fn write_files(directory: &Path, files: Vec<(String, Vec<u8>)>) -> CommandResult {
    for (path, text) in files {
        let path = directory.join(path);
        let result = fs::create_dir_all(path.parent().unwrap_or(directory))
            .and_then(|()| fs::write(&path, text));
        result.map_err(|error| CommandError::from_file(&path, error))?;
    }
    Ok(())
}

/// Returns the path and the contents of each file of the new mod `name`, which builds on the ruleset `from`.
fn generate_files(name: &str, from: &str) -> CommandResult<Vec<(String, Vec<u8>)>> {
    let game = Game::load(rulesets::resolve_argument(from)?)?;
    let main = &game.bundle().main;
    let (script, test) = (format!("{name}.lua"), format!("{name}_test.lua"));
    let mut base = main.module_name();
    // A user's base ruleset is copied, because `require` cannot leave the new directory.
    let rules = RulesetPackage::from_game(&game);
    let assets = rules.assets.iter().filter(|_| main.origin == Origin::User);
    let mut files = Vec::from_iter(assets.map(|(path, bytes)| (path.clone(), bytes.to_vec())));
    for (id, text) in rules.scripts().filter(|(id, _)| id.origin == Origin::User) {
        let mut path = id.path.clone();
        if id == main && (path == script || path != format!("{base}.lua") || base.contains('.')) {
            base = format!("{name}_base");
            path = format!("{base}.lua");
        } else if path == script || path == test {
            return Err(CommandError::Usage(format!(
                "{from} has a file called {path}; choose another name"
            )));
        }
        files.push((path, text.clone().into()));
    }
    let base = base.replace('\\', "\\\\").replace('"', "\\\"");
    let expand_template = |template: &str| {
        template
            .replace("NAME", name)
            .replace("\"BASE\"", &format!("\"{base}\""))
            .into_bytes()
    };
    files.push((
        script,
        expand_template(include_str!("../templates/ruleset.lua")),
    ));
    files.push((test, expand_template(include_str!("../templates/test.lua"))));
    files.push((
        ".luarc.json".into(),
        include_str!("../templates/luarc.json").into(),
    ));
    let to_definition_file = |(path, text): (&str, &str)| (format!(".luamino/{path}"), text.into());
    files.extend(DEFINITIONS.map(to_definition_file));
    Ok(files)
}
