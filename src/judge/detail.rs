//! The excerpts and hints that show a failure.

use std::io::Read;

use bstr::ByteSlice;

use super::pass::{Pass, input_of};
use super::{Job, Judge};
use crate::knight::Puzzle;
use crate::model::{Detail, Explanation, Isolation, Program, Verdict};
use crate::text::excerpt;

const WIDTH: usize = 100;
const INPUT_READ: u64 = 16 << 10;
const MAX_EXPLAINED: usize = 1 << 20;

/// How programs and runtimes report something that they were not allowed or could not find.
const REFUSALS: [&str; 9] = [
    "Permission denied",
    "Operation not permitted",
    "Read-only file system",
    "No such file",
    "not found",
    "No module named",
    "Cannot find module",
    "Could not find or load main class",
    "Function not implemented",
];

impl Job<'_> {
    pub(super) fn detail(&self, judge: &Judge, pass: &Pass, later_input: Option<&[u8]>) -> Detail {
        let Pass { finished, check, output, .. } = pass;
        let (stderr, author) =
            match (&check.checker_errors, self.jury.checker.as_ref().or(self.jury.interactor.as_ref())) {
                (Some(errors), Some(process)) => (errors, process),
                _ => (&finished.stderr, self.solution),
            };
        // A traceback should name the user's file, not its copy in the cache.
        let copy = author.folder.as_ref().map(|folder| folder.join(""));
        let stderr = copy.map_or(stderr.clone(), |folder| stderr.replace(folder.as_os_str().as_encoded_bytes(), ""));
        let was_refused = REFUSALS.iter().any(|sign| stderr.contains_str(sign));
        let hint = match judge.isolation {
            _ if pass.both_waited => Some(
                "both sides were waiting for the other; does the solution flush its output after each line?".into(),
            ),
            Isolation::Off => None,
            _ if finished.stats.status.is_foreign_call() => Some("the sandbox runs only 64-bit programs".into()),
            _ => was_refused.then(|| {
                "the sandbox may be the cause: a program starts in an empty folder, writes only there, has no network, \
                 and reads only its own and the system's files. `--expose PATH` lets it read more"
                    .into()
            }),
        };
        Detail {
            input: excerpt(&self.input_start(later_input, INPUT_READ), 6, 0, WIDTH),
            output: if check.difference.is_some() {
                String::new()
            } else {
                excerpt(&output[..output.len().min(INPUT_READ as usize)], 4, 0, WIDTH)
            },
            stderr: excerpt(&stderr, 5, 3, WIDTH * 2),
            dialogue: excerpt(&pass.transcript, 0, 8, WIDTH),
            difference: check.difference.clone(),
            explanation: (check.verdict == Verdict::Wa).then(|| self.explain(output)).flatten(),
            hint,
        }
    }

    fn input_start(&self, later_input: Option<&[u8]>, length: u64) -> Vec<u8> {
        let mut start = Vec::new();
        // It was read once already, and an excerpt is not worth a failure.
        let _ = input_of(self.case, later_input).map(|input| input.take(length).read_to_end(&mut start));
        start
    }

    fn explain(&self, output: &[u8]) -> Option<Explanation> {
        let Some(Program::Builtin(name)) = &self.case.problem.reference else { return None };
        let input = self.input_start(None, MAX_EXPLAINED as u64);
        let is_whole = input.len().max(output.len()) < MAX_EXPLAINED;
        Puzzle::named(name).filter(|_| is_whole)?.explain(&input, output)
    }
}
