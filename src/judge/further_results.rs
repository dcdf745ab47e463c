//! Checks what a test expects besides its output and exit code: stderr and written files.

use std::cell::RefCell;
use std::io::{self, Read, Write};
use std::path::Path;
use std::rc::Rc;

use super::Case;
use super::case::is_binary_data;
use super::check::Check;
use super::comparing::{compare_by, plain};
use super::working_folder::open_output_file;
use crate::launch::{Executable, Failure, open};
use crate::model::{Comparison, Method};
use crate::sandbox::{Fault, Sandbox, Step};
use crate::text;

/// How much of an expected file is read to see whether it is binary or blank.
const PROBE_BYTES: u64 = 8 << 10;

/// All of a run's stderr, of which the sandbox keeps only the two ends.
#[derive(Default)]
pub struct WholeStderr(Rc<RefCell<Vec<u8>>>);

struct StderrWriter {
    kept: Rc<RefCell<Vec<u8>>>,
    capacity: usize,
    copy: Option<Box<dyn Write>>,
}

impl WholeStderr {
    /// The writer that fills it, and that passes everything on to `copy`.
    pub fn writer(&self, case: Case, copy: Option<Box<dyn Write>>) -> Box<dyn Write> {
        Box::new(StderrWriter {
            kept: self.0.clone(),
            // One byte more shows that the limit was broken.
            capacity: (case.limits().output as usize).saturating_add(1),
            copy,
        })
    }

    /// What was written, unless it is more than the output limit.
    pub fn take(&self, case: Case) -> Result<Vec<u8>, Failure> {
        let limit = case.limits().output;
        let bytes = self.0.take();
        if bytes.len() as u64 > limit {
            return Err(Failure::Output(limit));
        }
        Ok(bytes)
    }
}

impl Write for StderrWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut kept = self.kept.borrow_mut();
        let room = self.capacity - kept.len();
        kept.extend(&bytes[..bytes.len().min(room)]);

        if let Some(copy) = &mut self.copy {
            copy.write_all(bytes)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.copy.as_mut().map_or(Ok(()), Write::flush)
    }
}

/// The check of the first result that is wrong, if any is.
pub fn first_wrong(
    solution: &Executable,
    case: Case,
    sandbox: &Sandbox,
    stderr: &WholeStderr,
) -> Result<Option<Check>, Fault> {
    let expected = &case.test.expected;
    if let Some(path) = &expected.stderr {
        let check = match stderr.take(case) {
            Ok(bytes) => compare(case, "stderr".into(), path, &mut &bytes[..])?,
            Err(too_much) => too_much.into(),
        };
        if check.failure.is_some() {
            return Ok(Some(check));
        }
    }

    for (name, path) in &expected.files {
        let shown = format!("the file {}", text::visible(name));
        let check = match open_output_file(solution, case, sandbox, name)? {
            Ok(mut file) => compare(case, shown, path, &mut file)?,
            Err(unusable) => unusable.into(),
        };
        if check.failure.is_some() {
            return Ok(Some(check));
        }
    }
    Ok(None)
}

/// Compares a result as the output is compared. `name` is what a message calls it.
fn compare(
    case: Case,
    name: String,
    expected: &Path,
    actual: &mut dyn Read,
) -> Result<Check, Fault> {
    let step = format!("read {}", expected.display());
    let mut start = Vec::new();
    let mut probe = open(expected)?.take(PROBE_BYTES);
    probe.read_to_end(&mut start).step(&step)?;

    let rules = rules_for(case, &start);
    let answer = if is_binary_data(&start) {
        Box::new(open(expected)?)
    } else {
        case.as_answer(open(expected)?, Some(rules.method))
    };

    let mut check = compare_by(rules, answer, actual).step(&step)?;
    if let Some(Failure::WrongAnswer(why)) = &check.failure {
        let why = why.clone();
        check.failure = Some(Failure::WrongResult { name, why });
    }
    Ok(check)
}

/// The comparison for an expected file that starts with these bytes.
fn rules_for(case: Case, start: &[u8]) -> Comparison {
    if is_binary_data(start) {
        return plain(Method::Exact);
    }

    // A search would find a blank text in anything.
    let searches = |rules: Comparison| matches!(rules.method, Method::Contains | Method::Regex);
    match case.comparison() {
        Some(rules) if !searches(rules) || !start.trim_ascii().is_empty() => rules,
        _ => plain(Method::Lines),
    }
}
