//! `luamino test`: finds and runs `*_test.lua` files, once or whenever a script changes.

mod discovery;
mod host;
mod report;
mod targets;

use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use luamino_engine::escape_control_characters;
use luamino_mods::DiskSources;
use luamino_script::{Coverage, EDIT_LABEL, run_tests};

use crate::error::{CommandError, CommandResult};
use crate::output_guard::OutputGuard;
use crate::set_args::SetArgs;
use crate::stdio::stderr;
use host::TestFileHost;
use report::TestResult;

const POLL_INTERVAL: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct TestArgs {
    /// Test files, or directories to search for them
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    options: SetArgs,
    /// Run only the cases that have this in their name or their file's
    #[arg(long = "filter", value_name = "TEXT")]
    filter: Option<String>,
    /// Print a line of JSON for each case, and one for all
    #[arg(long = "json")]
    json: bool,
    /// Save the results in JUnit's XML
    #[arg(long = "junit", value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Show the lines of your scripts that no test ran
    #[arg(long = "coverage")]
    coverage: bool,
    /// Run again whenever a script changes, until Ctrl+C
    #[arg(long = "watch")]
    watch: bool,
}

pub fn run(args: &TestArgs) -> CommandResult {
    if !args.watch {
        return run_once(args);
    }
    let mut tested_versions = None;
    let directories = discovery::list_watched_directories(&args.paths);
    let mut current_versions = discovery::read_file_versions(&directories);
    loop {
        std::thread::sleep(POLL_INTERVAL);
        let previous_versions = std::mem::replace(
            &mut current_versions,
            discovery::read_file_versions(&directories),
        );
        // An editor may be in the middle of saving, so the files must be unchanged for one poll interval.
        if current_versions == previous_versions
            && tested_versions.as_ref() != Some(&current_versions)
        {
            tested_versions = Some(previous_versions);
            if let Some(message) = run_once(args).err().and_then(|error| error.message()) {
                writeln!(stderr(), "{message}")?;
            }
            writeln!(stderr(), "Watching for changes; Ctrl+C stops.\n")?;
        }
    }
}

fn run_once(args: &TestArgs) -> CommandResult {
    let file_lists = args.paths.iter().map(|path| discovery::find_tests(path));
    let files = file_lists.collect::<CommandResult<Vec<_>>>()?.concat();
    let junit = OutputGuard::default().reserve_optional("--junit", args.junit.as_deref())?;
    let coverage = args.coverage.then(Coverage::default);
    let mut results = Vec::new();
    for file in files {
        for result in run_file(args, file, coverage.clone()) {
            result.print(args.json)?;
            results.push(result);
        }
    }
    if let (Some(filter), []) = (&args.filter, &results[..]) {
        let message = format!(
            "no test has \"{}\" in its name",
            escape_control_characters(filter)
        );
        return Err(CommandError::Usage(message));
    }
    let mut lines = coverage.as_ref().map(Coverage::lock_lines);
    if let Some(lines) = &mut lines {
        lines.remove(EDIT_LABEL);
    }
    report::print_summary(&results, lines.as_deref(), args.json)?;
    if let Some(file) = junit {
        file.write(report::format_junit(&results).as_bytes())?;
    }
    match report::count_failures(&results) {
        0 => Ok(()),
        _ => Err(CommandError::Reported),
    }
}

fn run_file(args: &TestArgs, file: PathBuf, coverage: Option<Coverage>) -> Vec<TestResult> {
    let name = file.display().to_string();
    let create_result = |case, error| TestResult {
        file: name.clone(),
        case,
        error,
    };
    let sources = Arc::new(DiskSources::from_path(&file));
    let host = TestFileHost {
        file,
        search_directories: sources.search_directories().cloned().collect(),
        option_values: args.options.to_option_values(),
        filter: args.filter.clone(),
        coverage,
    };
    match run_tests(sources, Rc::new(host)) {
        Ok(results) => results
            .into_iter()
            .map(|result| create_result(Some(result.name), result.failure))
            .collect(),
        Err(error) => vec![create_result(None, Some(error))],
    }
}
