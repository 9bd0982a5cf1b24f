//! The registry of the scripts that a Lua state has read, with queries for source locations in them.

use std::sync::Arc;

use luamino_engine::Edition;
use mlua::debug::Debug;
use mlua::{Function, Lua, Table};

use super::bytecode;
use super::code_lines::list_executable_lines;
use crate::parse::has_word;
use crate::{Coverage, MAX_SCRIPT_BYTES, Origin, ScriptBundle, ScriptError, ScriptId, Sources};

const MAX_SCRIPTS: usize = 256;
/// The maximum number of stack frames that are searched for script lines.
const MAX_STACK_FRAMES: usize = 64;

/// A 1-based line of the script at index `script` in `Modules::scripts`. The main script has index 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SourceLocation {
    pub script: usize,
    pub line: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LoadState {
    NotRun,
    Running,
    Returned,
    ReturnedNothing,
}

pub(crate) struct Script {
    pub id: ScriptId,
    pub text: String,
    /// The Lua chunk name. Scripts can observe it, so it contains nothing specific to the machine.
    pub chunk_name: String,
    pub load_state: LoadState,
    /// The script's label, if line coverage is recorded for it.
    coverage_label: Option<String>,
}

pub(crate) struct Modules {
    pub sources: Arc<dyn Sources>,
    pub scripts: Vec<Script>,
    coverage: Option<Coverage>,
}

/// A script's index, and its compiled function unless it has already run.
pub(super) type LoadedModule = (usize, Option<Function>);

impl Modules {
    pub(super) fn new(sources: Arc<dyn Sources>, coverage: Option<Coverage>) -> Self {
        Self {
            sources,
            coverage,
            scripts: Vec::new(),
        }
    }

    pub(crate) fn to_bundle(&self) -> ScriptBundle {
        let scripts = self
            .scripts
            .iter()
            .map(|script| (script.id.clone(), script.text.clone()))
            .collect();
        ScriptBundle {
            main: self.sources.main_script_id(),
            scripts,
        }
    }

    /// Returns the index of the script whose top level is running.
    pub(crate) fn find_loading_script(&self) -> Option<usize> {
        self.scripts
            .iter()
            .rposition(|script| script.load_state == LoadState::Running)
    }

    pub(crate) fn is_user_location(&self, location: SourceLocation) -> bool {
        self.scripts[location.script].id.origin == Origin::User
    }

    /// Returns whether `file` is the label of one of the user's scripts.
    pub(crate) fn is_user_file(&self, file: &str) -> bool {
        let mut user_scripts = self
            .scripts
            .iter()
            .filter(|script| script.id.origin == Origin::User);
        user_scripts.any(|script| self.sources.label(&script.id) == file)
    }

    pub(crate) fn source_line(&self, location: SourceLocation) -> Option<&str> {
        self.scripts[location.script]
            .text
            .lines()
            .nth(location.line.checked_sub(1)?)
    }

    /// Returns the lines of `script` whose code contains `word`.
    pub(crate) fn find_lines_with_word(
        &self,
        script: usize,
        word: &str,
    ) -> impl Iterator<Item = SourceLocation> {
        let lines = self.scripts[script].text.lines().zip(1..);
        lines
            .filter(move |(text, _)| has_word(text, word))
            .map(move |(_, line)| SourceLocation { script, line })
    }

    /// Returns the lines of all scripts whose code contains `word`, in load order.
    pub(crate) fn find_all_lines_with_word(
        &self,
        word: &str,
    ) -> impl Iterator<Item = SourceLocation> {
        (0..self.scripts.len()).flat_map(move |script| self.find_lines_with_word(script, word))
    }

    /// Returns the last line of `script` that is neither blank nor a comment.
    pub(crate) fn find_last_code_line(&self, script: usize) -> SourceLocation {
        let lines = self.scripts[script].text.lines().map(str::trim).zip(1..);
        let code = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with("--"));
        SourceLocation {
            script,
            line: code.last().map_or(1, |(_, number)| number),
        }
    }

    pub(crate) fn locate_function(&self, function: &Function) -> Option<SourceLocation> {
        let info = function.info();
        self.resolve_location(info.source?.strip_prefix('=')?, info.line_defined?)
    }

    pub(super) fn locate_frame(&self, debug: &Debug) -> Option<SourceLocation> {
        self.resolve_location(
            debug.source().source?.strip_prefix('=')?,
            debug.current_line()?,
        )
    }

    fn iter_stack<'a>(&'a self, lua: &'a Lua) -> impl Iterator<Item = SourceLocation> + 'a {
        let frame = move |level| lua.inspect_stack(level, |debug| self.locate_frame(debug));
        (0..MAX_STACK_FRAMES).map_while(frame).flatten()
    }

    /// Returns the script lines on the call stack, innermost first.
    pub(crate) fn get_stack_trace(&self, lua: &Lua) -> Vec<SourceLocation> {
        self.iter_stack(lua).collect()
    }

    pub(crate) fn find_innermost_line(&self, lua: &Lua) -> Option<SourceLocation> {
        self.iter_stack(lua).next()
    }

    /// Returns the innermost line on the call stack that is in one of the user's scripts.
    pub(crate) fn find_innermost_user_line(&self, lua: &Lua) -> Option<SourceLocation> {
        self.iter_stack(lua)
            .find(|location| self.is_user_location(*location))
    }

    pub(crate) fn resolve_location(&self, chunk_name: &str, line: usize) -> Option<SourceLocation> {
        Some(SourceLocation {
            script: self
                .scripts
                .iter()
                .position(|script| script.chunk_name == chunk_name)?,
            line,
        })
    }

    pub(super) fn record_coverage(&self, location: SourceLocation) {
        if let Some((coverage, label)) = self
            .coverage
            .as_ref()
            .zip(self.scripts[location.script].coverage_label.as_ref())
        {
            coverage.mark_executed(label, location.line);
        }
    }

    pub(super) fn finish_loading(&mut self, script: usize, has_returned: bool) {
        self.scripts[script].load_state = if has_returned {
            LoadState::Returned
        } else {
            LoadState::ReturnedNothing
        };
    }

    pub(super) fn reset_running_scripts(&mut self) {
        for script in &mut self.scripts {
            if script.load_state == LoadState::Running {
                script.load_state = LoadState::NotRun;
            }
        }
    }

    /// Returns the index of the script `id`, reading it on first use, or `None` if it does not exist.
    pub(super) fn find_or_read_script(
        &mut self,
        id: ScriptId,
    ) -> Result<Option<usize>, ScriptError> {
        if let Some(index) = self.scripts.iter().position(|script| script.id == id) {
            return Ok(Some(index));
        }
        let create_error =
            |message: &str| ScriptError::from_file(&self.sources.label(&id), message);
        let Some(bytes) = self
            .sources
            .read_script(&id)
            .map_err(|error| create_error(&error.to_string()))?
        else {
            return Ok(None);
        };
        if bytes.len() > MAX_SCRIPT_BYTES || self.scripts.len() >= MAX_SCRIPTS {
            let limit = format!("{MAX_SCRIPTS} files of {} MB each", MAX_SCRIPT_BYTES >> 20);
            return Err(create_error(&format!(
                "the ruleset is too large: the limit is {limit}"
            )));
        }
        let text = match std::str::from_utf8(&bytes) {
            Ok(text) if !text.contains('\0') => text.trim_start_matches('\u{feff}'),
            decoded => {
                let valid = &bytes[..decoded.err().map_or(0, |error| error.valid_up_to())];
                let line = valid.split(|byte| *byte == b'\n').count();
                return Err(
                    create_error("this file is not UTF-8 text; save it as UTF-8")
                        .with_line(line, None),
                );
            }
        };
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        // Lua truncates longer chunk names in its messages.
        let tail = &id.path[id.path.ceil_char_boundary(id.path.len().saturating_sub(40))..];
        let mut chunk_name = tail.to_string();
        if self.resolve_location(&chunk_name, 0).is_some() {
            chunk_name = format!("{tail} ({})", self.scripts.len());
        }
        let is_covered = self.coverage.is_some() && id.origin == Origin::User;
        self.scripts.push(Script {
            coverage_label: is_covered.then(|| self.sources.label(&id)),
            id,
            text,
            chunk_name,
            load_state: LoadState::NotRun,
        });
        Ok(Some(self.scripts.len() - 1))
    }

    pub(super) fn compile(
        &mut self,
        lua: &Lua,
        index: usize,
        edition: Edition,
        env: Table,
    ) -> mlua::Result<LoadedModule> {
        let Script {
            text,
            chunk_name,
            load_state,
            coverage_label,
            ..
        } = &mut self.scripts[index];
        if *load_state != LoadState::NotRun {
            return Ok((index, None));
        }
        // Compiling can run the collector but no hook, so nothing else borrows the modules.
        let code = bytecode::load_cached(lua, chunk_name, text, edition, Some(env))?;
        *load_state = LoadState::Running;
        if let Some((coverage, label)) = self.coverage.as_ref().zip(coverage_label.clone()) {
            coverage.register_lines(label, list_executable_lines(text, &code.dump(false)));
        }
        Ok((index, Some(code)))
    }
}
