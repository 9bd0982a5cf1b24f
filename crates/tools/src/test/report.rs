//! Reports test results as text, as JSON and as JUnit XML.

use std::io::{self, Write};

use luamino_engine::escape_control_characters;
use luamino_script::{LineCoverage, ScriptError};
use serde_json::json;

use crate::json::error_to_json;
use crate::stdio::{stderr, stdout};

pub(super) struct TestResult {
    pub file: String,
    /// The name of the test case, or `None` if the whole file failed.
    pub case: Option<String>,
    pub error: Option<ScriptError>,
}

impl TestResult {
    pub(super) fn print(&self, as_json: bool) -> io::Result<()> {
        let Self { file, case, error } = self;
        if as_json {
            let script_error = error.as_ref().map(error_to_json);
            let line = json!({ "file": file, "name": case, "ok": script_error.is_none(), "fault": script_error });
            return writeln!(stdout(), "{line}");
        }
        let status = if error.is_some() { "FAILED" } else { "ok" };
        let case = case
            .as_ref()
            .map(|case| format!(": {case}"))
            .unwrap_or_default();
        writeln!(
            stdout(),
            "{status:<6}  {}{case}",
            escape_control_characters(file)
        )?;
        error
            .iter()
            .try_for_each(|script_error| writeln!(stderr(), "{script_error}\n"))
    }
}

pub(super) fn count_failures(results: &[TestResult]) -> usize {
    results
        .iter()
        .filter(|result| result.error.is_some())
        .count()
}

pub(super) fn print_summary(
    results: &[TestResult],
    lines: Option<&LineCoverage>,
    as_json: bool,
) -> io::Result<()> {
    let failed = count_failures(results);
    let passed = results.len() - failed;
    let mut coverage = Vec::new();
    for (file, lines) in lines.into_iter().flatten() {
        let missed: Vec<usize> = lines.keys().copied().filter(|line| !lines[line]).collect();
        let executed_count = lines.len() - missed.len();
        coverage.push(json!({ "file": file, "lines": lines.len(), "missed": missed }));
        if !as_json {
            let missed_suffix = if missed.is_empty() {
                String::new()
            } else {
                format!("; not {}", format_ranges(&missed))
            };
            writeln!(
                stdout(),
                "{}: {executed_count} of {} lines ran{missed_suffix}",
                escape_control_characters(file),
                lines.len()
            )?;
        }
    }
    if as_json {
        let coverage = lines.map(|_| coverage);
        let line = json!({ "passed": passed, "failed": failed, "coverage": coverage });
        return writeln!(stdout(), "{line}");
    }
    if lines.is_some() && coverage.is_empty() {
        writeln!(stdout(), "The tests started none of your scripts.")?;
    }
    writeln!(stdout(), "{passed} passed, {failed} failed")
}

/// Formats sorted line numbers as ranges, such as `3, 7-9`.
fn format_ranges(lines: &[usize]) -> String {
    let format_range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs = lines.chunk_by(|line, next| line + 1 == *next);
    runs.map(format_range).collect::<Vec<_>>().join(", ")
}

pub(super) fn format_junit(results: &[TestResult]) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    for suite in results.chunk_by(|one, next| one.file == next.file) {
        let file = escape_xml(&suite[0].file);
        xml += &format!(
            "<testsuite name=\"{file}\" tests=\"{}\" failures=\"{}\">\n",
            suite.len(),
            count_failures(suite)
        );
        for result in suite {
            let name = escape_xml(result.case.as_deref().unwrap_or("loading"));
            xml += &format!("<testcase classname=\"{file}\" name=\"{name}\">");
            if let Some(script_error) = &result.error {
                let details = escape_xml(&script_error.to_string());
                xml += &format!(
                    "<failure message=\"{}\">{details}</failure>",
                    escape_xml(script_error.message())
                );
            }
            xml += "</testcase>\n";
        }
        xml += "</testsuite>\n";
    }
    xml + "</testsuites>\n"
}

/// Escapes `text` for XML, which cannot contain control characters, U+FFFE or U+FFFF.
fn escape_xml(text: &str) -> String {
    let text = escape_control_characters(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    htmlescape::encode_minimal(&text)
}
