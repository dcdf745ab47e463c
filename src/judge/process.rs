//! A checker or interactor in its sandbox: what it is given, and what it rules.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use bstr::ByteSlice;

use super::case::{Case, store};
use super::{Executable, verdict};
use crate::checker::protocol::{self, ANSWER, FEEDBACK, INPUT, NEXT_INPUT, OUTPUT};
use crate::checker::{Deviation, Mismatch};
use crate::model::{CheckerScore, Difference, Limits, Protocol, Verdict};
use crate::sandbox::{Cancel, Command, ExitStatus, Fault, Finished, Input, Sandbox, Step};
use crate::text;

const MAX_FEEDBACK_BYTES: u64 = 64 << 10;

/// What was decided of one pass.
pub struct Check {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub difference: Option<Difference>,
    pub deviation: Deviation,
    pub checker_score: Option<CheckerScore>,
    /// All that the referee said.
    pub feedback: String,
    /// The stderr of a referee that failed.
    pub checker_errors: Option<Vec<u8>>,
    pub next_input: Option<Vec<u8>>,
}

impl Check {
    fn new(verdict: Verdict, message: Option<String>) -> Self {
        let (difference, deviation, checker_score, feedback, checker_errors, next_input) = Default::default();
        Self { verdict, message, difference, deviation, checker_score, feedback, checker_errors, next_input }
    }
}

impl From<(Verdict, String)> for Check {
    fn from((verdict, message): (Verdict, String)) -> Self {
        Self::new(verdict, Some(message))
    }
}

impl From<Result<Deviation, Box<Mismatch>>> for Check {
    fn from(compared: Result<Deviation, Box<Mismatch>>) -> Self {
        match compared {
            Ok(deviation) => Self { deviation, ..Self::new(Verdict::Ac, None) },
            Err(mismatch) => Self { difference: Some(mismatch.difference), ..(Verdict::Wa, mismatch.message).into() },
        }
    }
}

#[derive(Clone, Copy)]
pub struct CheckerProcess<'a> {
    pub role: &'static str,
    pub case: Case<'a>,
    pub executable: &'a Executable,
    pub sandbox: &'a Sandbox,
}

impl CheckerProcess<'_> {
    fn protocol(&self) -> Protocol {
        self.case.problem.judging.protocol
    }

    pub fn limits(&self) -> Limits {
        self.case.problem.judging.jury_limits.unwrap_or(Limits::JURY)
    }

    /// Gives it the test's files.
    pub fn prepare(&self, input: impl Read) -> Result<Command, Fault> {
        store(self.sandbox, INPUT, input)?;
        store(self.sandbox, ANSWER, self.case.answer()?)?;
        self.sandbox.scratch().create_folder(Path::new(FEEDBACK)).step("make the feedback folder")?;
        let folder = self.sandbox.working_folder();
        let mut command = self.executable.command(self.limits(), folder);
        command.argv.extend(protocol::arguments(self.protocol()).map(|name| folder.join(name).into()));
        command.argv.extend(self.case.test.checker_arguments.iter().map(Into::into));
        Ok(command)
    }

    /// Judges the output that has been stored for it.
    pub fn check(&self, input: impl Read, cancel: &Cancel) -> Result<Check, Fault> {
        let command = self.prepare(input)?;
        let mut running = match self.protocol() {
            Protocol::Testlib => self.sandbox.start(command, &Input::empty()?, cancel)?,
            Protocol::Kattis => {
                let output = self.sandbox.scratch().open_existing(Path::new(OUTPUT))?;
                self.sandbox.start(command, &output, cancel)?
            }
        };
        let mut stdout = Vec::new();
        running.by_ref().take(MAX_FEEDBACK_BYTES).read_to_end(&mut stdout).step("read the checker's message")?;
        self.ruling(running.finish()?, &stdout)
    }

    pub fn ruling(&self, finished: Finished, stdout: &[u8]) -> Result<Check, Fault> {
        let feedback = if self.protocol() == Protocol::Kattis { self.feedback()? } else { HashMap::new() };
        let file = |name: &str| feedback.get(name).cloned();
        // An uncaught exception exits with 1, which is also how a testlib checker rejects.
        let has_crashed = self.protocol() == Protocol::Testlib
            && self.executable.crashed.iter().any(|sign| finished.stderr.contains_str(sign));
        let ruling = match (finished.stats.stopped, finished.stats.status) {
            _ if has_crashed => Err("an uncaught error".into()),
            (None, ExitStatus::Exited(code)) => protocol::parse_result(
                self.protocol(),
                code,
                &stdout.to_str_lossy(),
                &finished.stderr.to_str_lossy(),
                &file,
            )
            .map_err(|error| error.to_string()),
            _ => {
                Err(verdict::of_run(&finished, self.executable, self.limits()).map(|(_, why)| why).unwrap_or_default())
            }
        };
        let ruling = match ruling {
            Ok(ruling) => ruling,
            Err(why) => {
                let said = ["judgeerror.txt", "judgemessage.txt"].map(|name| file(name).unwrap_or_default());
                let checker_errors = Some([&finished.stderr, said.concat().as_bytes()].concat());
                return Ok(Check {
                    checker_errors,
                    ..(Verdict::Je, format!("the {} failed: {why}", self.role)).into()
                });
            }
        };
        let said = Some(text::excerpt(ruling.message.trim().as_bytes(), 2, 0, 200).replace('\n', " "))
            .filter(|said| !said.is_empty());
        let message = match ruling.verdict {
            Verdict::Ac => said.filter(|_| self.protocol() == Protocol::Kattis),
            _ => said.or(Some(format!("rejected by the {}", self.role))),
        };
        let next_input = if self.protocol() == Protocol::Kattis { self.take_next_input()? } else { None };
        Ok(Check {
            checker_score: ruling.checker_score,
            feedback: ruling.message,
            next_input,
            ..Check::new(ruling.verdict, message)
        })
    }

    /// The start of each feedback file that it wrote, by name.
    fn feedback(&self) -> Result<HashMap<&'static str, String>, Fault> {
        let mut texts = HashMap::new();
        for name in protocol::FEEDBACK_FILES {
            if let Some(file) = self.sandbox.scratch().open(&Path::new(FEEDBACK).join(name))? {
                let mut bytes = Vec::new();
                file.take(MAX_FEEDBACK_BYTES).read_to_end(&mut bytes).step(&format!("read {name}"))?;
                texts.insert(name, bytes.to_str_lossy().into_owned());
            }
        }
        Ok(texts)
    }

    /// The rest of the feedback stays for the next pass. It is written anew into an empty folder, as
    /// the referee may have left links there.
    fn take_next_input(&self) -> Result<Option<Vec<u8>>, Fault> {
        let scratch = self.sandbox.scratch();
        let Some(mut file) = scratch.open(Path::new(NEXT_INPUT))? else { return Ok(None) };
        let mut next_input = Vec::new();
        file.read_to_end(&mut next_input).step("read the next pass's input")?;
        let mut kept = Vec::new();
        for name in scratch.files()? {
            if name.starts_with(FEEDBACK) && name != Path::new(NEXT_INPUT) {
                kept.push((scratch.open_existing(&name)?, name));
            }
        }
        self.sandbox.clear()?;
        kept.into_iter().try_for_each(|(file, name)| store(self.sandbox, name, file))?;
        Ok(Some(next_input))
    }
}
