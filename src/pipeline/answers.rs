//! Writes a trusted solution's results as those that a test expects.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use crate::cache::Cache;
use crate::event::Blessing;
use crate::judge::{Case, Observed, Rerun, Runner, first_difference};
use crate::launch::{Executable, Failure};
use crate::model::{Diagnostic, ExpectedExit, Method, Problem, Test, Verdict};
use crate::sandbox::Fault;
use crate::{package, text};

/// From this code on, a shell reports a program that could not start or that was killed.
const FIRST_SHELL_CODE: i32 = 126;

/// A longer output is not taken for an error message.
const MAX_MESSAGE_BYTES: u64 = 4096;

/// How the system and most programs report a file that they cannot get at.
static FILE_ERROR: LazyLock<Regex> = LazyLock::new(|| {
    let phrases = [
        "no ?such ?file|ENOENT|EACCES|permission denied|not permitted|read-only file system",
        "(file|folder|directory|module|command|:) ?not ?found|does(n't| not) exist|no module named",
        "(can ?not|can't|could not|couldn't|unable to|failed to|error) (open|load|access)",
        "(read|find|missing) (the )?(file|folder|directory|module)",
    ];
    Regex::new(&format!("(?i){}", phrases.join("|"))).expect("the pattern is tested")
});

/// The writing of one problem's expected results.
pub struct Renewal<'a> {
    problem: &'a Problem,
    /// Results that exist are replaced if they differ.
    overwrites: bool,
    /// An exit code other than 0 is a result like any other, and not a failure.
    records_exit_codes: bool,
    /// Some of its tests expect stderr, so new ones do too.
    records_stderr: bool,
    /// The solution's error may become what a new test expects. Until some test has an answer, it
    /// more likely shows that the solution cannot run at all.
    pub records_errors: bool,
}

impl<'a> Renewal<'a> {
    pub fn new(problem: &'a Problem, overwrites: bool) -> Self {
        let has_any = |wanted: fn(&Test) -> bool| problem.tests.iter().any(wanted);
        Self {
            problem,
            overwrites,
            records_exit_codes: !problem.input_patterns.is_empty()
                || has_any(|test| test.command.is_some() || test.expected.exit_code_file.is_some()),
            records_stderr: has_any(|test| test.expected.stderr.is_some()),
            records_errors: has_any(|test| test.answer.is_some()),
        }
    }

    /// Runs the solution on the test, and stores each result that is new or differs. The first
    /// blessing is the answer's.
    pub fn renew(
        &self,
        runner: &mut Runner,
        cache: &Cache,
        solution: &Arc<Executable>,
        test: &Test,
    ) -> (Vec<Blessing>, Rerun) {
        let output = match cache.draft_file() {
            Ok(file) => file,
            Err(error) => return (vec![judge_error(error)], Rerun::Never),
        };

        let mut tried = test.clone();
        if self.takes_any_exit_code(test) {
            tried.exit_code = ExpectedExit::Any;
        }
        let case = Case::new(self.problem, &tried);

        match runner.observe(solution, case, output.path()) {
            Ok(Ok(observed)) => (self.store_all(test, output.path(), observed), Rerun::Never),
            Ok(Err(failed)) => {
                let verdict = failed.failure.verdict();
                let message = failed.to_string();
                (vec![Blessing::Failed { verdict, message }], failed.rerun)
            }
            Err(Fault::Cancelled) => (vec![Blessing::Interrupted], Rerun::Never),
            Err(fault) => (vec![judge_error(fault)], Rerun::Never),
        }
    }

    fn takes_any_exit_code(&self, test: &Test) -> bool {
        if test.expected.has_exit_code {
            self.overwrites
        } else {
            self.records_exit_codes && test.exit_code == ExpectedExit::default()
        }
    }

    fn store_all(&self, test: &Test, output: &Path, observed: Observed) -> Vec<Blessing> {
        let code = observed.exit_code;
        let stderr = observed.stderr.as_deref().unwrap_or_default().to_vec();
        let is_error = code != 0 && !stderr.is_empty() && is_empty(output);
        let objection = self
            .objection(test, code, is_error)
            .or_else(|| self.doubt_about_sandbox(test, code, output, &stderr));
        if let Some(remedy) = objection {
            return vec![Blessing::Refused {
                code,
                stderr,
                remedy,
            }];
        }

        let others = match self.other_results(test, observed) {
            Ok(others) => others,
            Err(failure) => {
                let verdict = failure.verdict();
                let message = failure.to_string();
                return vec![Blessing::Failed { verdict, message }];
            }
        };

        let answer = match &test.answer {
            Some(path) => path.clone(),
            None => package::answer_path(self.problem, &test.input),
        };
        let stored = File::open(output)
            .map_err(|error| Diagnostic::new(output, error))
            .and_then(|file| self.store(test, answer, test.answer.is_some(), file));
        let mut blessings = match stored {
            Ok(blessing) => vec![blessing],
            Err(error) => return vec![judge_error(error)],
        };

        for (path, content) in others {
            let exists = path.exists();
            if exists && !self.overwrites {
                continue;
            }
            match self.store(test, path, exists, Cursor::new(content)) {
                Ok(Blessing::Unchanged) => {}
                stored => blessings.push(stored.unwrap_or_else(judge_error)),
            }
        }
        if self.is_unexpected(test, code) {
            blessings.push(Blessing::NewExitCode { code, stderr });
        }
        blessings
    }

    /// Whether an exit code reports a failure, for all that the test and its problem say.
    fn is_unexpected(&self, test: &Test, code: i32) -> bool {
        code != 0 && !test.exit_code.allows(code) && !self.problem.exit_code.allows(code)
    }

    /// What the user must do first, if a failure is not to be recorded unasked. A run `is_error` if
    /// it failed and printed only on stderr.
    fn objection(&self, test: &Test, code: i32, is_error: bool) -> Option<String> {
        // `other_results` fails on such a code, whatever the user does.
        if code >= FIRST_SHELL_CODE && !test.exit_code.allows(code) {
            return None;
        }

        let has_results = test.answer.is_some() || test.expected.has_exit_code;
        if self.is_unexpected(test, code) && (has_results || (is_error && !self.records_errors)) {
            let usual = package::result_path(self.problem, test, "rc");
            let file = test.expected.exit_code_file.as_ref().unwrap_or(&usual);
            return Some(format!("write {code} into {}", file.display()));
        }

        let answer = test.answer.as_ref()?;
        (is_error && !is_empty(answer)).then(|| format!("delete {}", answer.display()))
    }

    /// What the user must do first, if a new test fails for want of a file. Only they know whether
    /// that is the point of the test, or the sandbox has hidden the file.
    fn doubt_about_sandbox(
        &self,
        test: &Test,
        code: i32,
        output: &Path,
        stderr: &[u8],
    ) -> Option<String> {
        if test.answer.is_some() || test.expected.has_exit_code || code >= FIRST_SHELL_CODE {
            return None;
        }

        // A pipeline ends with 0 even if the solution in it has failed.
        let has_failed = self.is_unexpected(test, code) || is_empty(output);
        let reports_file = |text: &[u8]| FILE_ERROR.is_match(&String::from_utf8_lossy(text));
        if !has_failed || !(reports_file(stderr) || reports_file(&as_message(output))) {
            return None;
        }

        let file = package::result_path(self.problem, test, "rc");
        Some(format!(
            "write {code} into {}; if the sandbox hides a file, name it with --expose",
            file.display()
        ))
    }

    /// The path and the content of each result that the test is to expect, besides its answer.
    fn other_results(
        &self,
        test: &Test,
        observed: Observed,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>, Failure> {
        let expected = &test.expected;
        let path_of = |own: &Option<PathBuf>, extension| match own {
            Some(path) => path.clone(),
            None => package::result_path(self.problem, test, extension),
        };
        let mut results = Vec::new();

        let code = observed.exit_code;
        let is_new_code = !test.exit_code.allows(code);
        if is_new_code && code >= FIRST_SHELL_CODE {
            let expected = test.exit_code;
            return Err(Failure::WrongExitCode { code, expected });
        }
        // Which of a problem's codes is right for this test is a result too.
        let narrows_a_list = matches!(test.exit_code, ExpectedExit::OneOf(_))
            && !expected.has_exit_code
            && !self.problem.is_from_contest;
        if is_new_code || narrows_a_list {
            let path = path_of(&expected.exit_code_file, "rc");
            results.push((path, format!("{code}\n").into_bytes()));
        }

        // Stderr is often a log, so it is recorded unasked only as the message of an error.
        let has_message = is_new_code && observed.stderr.as_ref().is_ok_and(|it| !it.is_empty());
        let is_new_test = test.answer.is_none();
        if expected.stderr.is_some() || (is_new_test && (self.records_stderr || has_message)) {
            results.push((path_of(&expected.stderr, "err"), observed.stderr?));
        }

        if let Some(folder) = &expected.folder {
            let files = observed.files.into_iter();
            results.extend(files.map(|(name, content)| (folder.join(name), content)));
        }
        Ok(results)
    }

    /// Writes a result, unless the file `exists` and is the same.
    fn store(
        &self,
        test: &Test,
        path: PathBuf,
        exists: bool,
        mut new: impl Read + Seek,
    ) -> Result<Blessing, Diagnostic> {
        if !exists {
            package::write_test_file(&path, new, false)?;
            return Ok(Blessing::Written(path));
        }

        let case = Case::new(self.problem, test);
        // An old result that cannot be read counts as changed at line 1.
        let Some(line) = changed_line(case, &path, &mut new).unwrap_or(Some(1)) else {
            return Ok(Blessing::Unchanged);
        };
        let difference = new
            .rewind()
            .and_then(|()| first_difference(as_compared(case, &path)?, &mut new));

        new.rewind()
            .map_err(|error| Diagnostic::new(&path, error))?;
        package::write_test_file(&path, new, true)?;
        Ok(Blessing::Changed {
            path,
            line,
            difference: difference.ok().flatten().map(Box::new),
        })
    }
}

fn is_empty(file: &Path) -> bool {
    file.metadata().is_ok_and(|facts| facts.len() == 0)
}

/// An output, if it is short enough to be an error message.
fn as_message(output: &Path) -> Vec<u8> {
    match output.metadata() {
        Ok(facts) if facts.len() <= MAX_MESSAGE_BYTES => std::fs::read(output).unwrap_or_default(),
        _ => Vec::new(),
    }
}

fn judge_error(why: impl ToString) -> Blessing {
    Blessing::Failed {
        verdict: Verdict::Je,
        message: why.to_string(),
    }
}

/// The first line in which a new result differs from the old one.
fn changed_line(case: Case, old: &Path, new: &mut (impl Read + Seek)) -> io::Result<Option<usize>> {
    if first_differing_line(File::open(old)?, &mut *new)?.is_none() {
        return Ok(None);
    }

    new.rewind()?;
    first_differing_line(as_compared(case, old)?, new)
}

/// An old result. That it was saved on Windows makes no difference, unless line ends are compared.
fn as_compared(case: Case, old: &Path) -> io::Result<Box<dyn Read>> {
    let file = File::open(old)?;
    let is_exact = case
        .comparison()
        .is_some_and(|rules| rules.method == Method::Exact);

    Ok(if is_exact || case.spec.raw_input {
        Box::new(file)
    } else {
        Box::new(text::clean(file))
    })
}

fn first_differing_line(old: impl Read, new: impl Read) -> io::Result<Option<usize>> {
    let mut old = BufReader::new(old);
    let mut new = BufReader::new(new);
    let mut line = 1;

    loop {
        let left = old.fill_buf()?;
        let right = new.fill_buf()?;
        let same = left
            .iter()
            .zip(right)
            .take_while(|(left, right)| left == right)
            .count();
        if same == 0 {
            let both_ended = left.is_empty() && right.is_empty();
            return Ok(if both_ended { None } else { Some(line) });
        }

        line += memchr::memchr_iter(b'\n', &left[..same]).count();
        old.consume(same);
        new.consume(same);
    }
}

#[cfg(test)]
mod tests {
    use super::FILE_ERROR;

    #[test]
    fn an_error_about_a_file_is_told_from_one_about_the_input() {
        for (message, is_about_a_file) in [
            ("cat: table: No such file or directory", true),
            ("java.io.FileNotFoundException: table", true),
            ("c Could not open table.dat", true),
            ("Error opening file", true),
            ("solve.sh: 3: minisat: not found", true),
            ("variable x not found", false),
            ("division by zero", false),
        ] {
            assert_eq!(FILE_ERROR.is_match(message), is_about_a_file, "{message}");
        }
    }
}
