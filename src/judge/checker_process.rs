//! A checker or interactor in its sandbox: what it is given, and what it decides.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use bstr::ByteSlice;

use super::{Case, Check};
use crate::build::Role;
use crate::checker::protocol::{self, ANSWER, FEEDBACK, INPUT, NEXT_INPUT, OUTPUT};
use crate::launch::{Executable, Failure, diagnosis, store};
use crate::model::{Protocol, Verdict};
use crate::sandbox::{Cancel, Command, ExitStatus, Fault, Finished, Input, Sandbox, Step};
use crate::text;

const MAX_FEEDBACK_BYTES: u64 = 64 << 10;

/// A checker or interactor, ready to run on one test.
#[derive(Clone, Copy)]
pub struct CheckerProcess<'a> {
    pub role: Role,
    pub protocol: Protocol,
    pub case: Case<'a>,
    pub executable: &'a Executable,
    pub sandbox: &'a Sandbox,
}

impl CheckerProcess<'_> {
    /// Stores the test's files for it, and gives its command.
    pub fn prepare(&self, input: impl Read) -> Result<Command, Fault> {
        store(self.sandbox, INPUT, input)?;
        store(self.sandbox, ANSWER, self.case.answer()?)?;
        self.sandbox
            .scratch()
            .create_folder(Path::new(FEEDBACK))
            .step("make the feedback folder")?;

        let folder = self.sandbox.working_folder();
        let mut command = self.executable.command(self.case.spec.jury_limits, folder);
        let names = protocol::arguments(self.protocol).iter();
        command
            .argv
            .extend(names.map(|name| folder.join(name).into()));
        let arguments = &self.case.test.checker_arguments;
        command.argv.extend(arguments.iter().map(Into::into));
        Ok(command)
    }

    /// Judges the output that has been stored for it.
    pub fn check(&self, input: impl Read, cancel: &Cancel) -> Result<Check, Fault> {
        if let Some(why) = &self.case.spec.checker_fault {
            return Ok(Failure::JudgeError(why.clone()).into());
        }

        let command = self.prepare(input)?;
        let mut running = match self.protocol {
            Protocol::Testlib | Protocol::Cms | Protocol::Score => {
                self.sandbox.start(command, &Input::empty()?, cancel)?
            }
            Protocol::Kattis => {
                let output = self.sandbox.scratch().open_existing(Path::new(OUTPUT))?;
                self.sandbox.start(command, &output, cancel)?
            }
        };

        let mut stdout = Vec::new();
        running
            .by_ref()
            .take(MAX_FEEDBACK_BYTES)
            .read_to_end(&mut stdout)
            .step("read the checker's message")?;
        self.parse_result(running.finish()?, &stdout)
    }

    /// Reads its decision from how it ended and what it wrote.
    pub fn parse_result(&self, finished: Finished, stdout: &[u8]) -> Result<Check, Fault> {
        let (feedback, has_crashed) = match self.protocol {
            // An uncaught exception exits with 1, which is also how a testlib checker rejects.
            Protocol::Testlib => (
                HashMap::new(),
                self.executable.has_crashed(&finished.stderr),
            ),
            Protocol::Kattis => (self.feedback()?, false),
            Protocol::Cms | Protocol::Score => (HashMap::new(), false),
        };

        let file = |name: &str| feedback.get(name).cloned();
        let failed = |why: &dyn std::fmt::Display| {
            let mut errors = finished.stderr.clone();
            for name in ["judgeerror.txt", "judgemessage.txt"] {
                errors.extend(file(name).unwrap_or_default().bytes());
            }
            Ok(Check {
                checker_errors: Some(errors),
                ..Failure::JudgeError(format!("the {} failed: {why}", self.role)).into()
            })
        };

        if has_crashed {
            return failed(&"an uncaught error");
        }
        let (None, ExitStatus::Exited(code)) = (finished.stats.stopped, finished.stats.status)
        else {
            let failure =
                diagnosis::failure(&finished, self.executable, self.case.spec.jury_limits);
            return failed(&failure.unwrap_or(Failure::Crash(finished.stats.status)));
        };

        let stdout = stdout.to_str_lossy();
        let stderr = finished.stderr.to_str_lossy();
        let result = match (self.protocol, self.case.test.threshold) {
            (Protocol::Cms, Some(threshold)) => {
                protocol::within_threshold(code, &stdout, threshold)
            }
            _ => protocol::parse_result(self.protocol, code, &stdout, &stderr, &file),
        };
        let check = match result {
            Ok(result) => self.to_check(result)?,
            Err(why) => return failed(&why),
        };

        if check.failure.is_some()
            && let Some(why) = diagnosis::refused_tmp(&finished)
        {
            return failed(&why);
        }
        Ok(check)
    }

    fn to_check(self, result: protocol::CheckerResult) -> Result<Check, Fault> {
        let said = text::inline_excerpt(result.message.trim().as_bytes(), 2, 0);
        let said = if said.is_empty() { None } else { Some(said) };
        let mut check = Check {
            checker_score: result.checker_score,
            feedback: result.message,
            ..Check::default()
        };

        // Under an objective, zero points are a valid score and not a rejection.
        let is_measured = self.case.spec.has_objective && check.checker_score.is_some();
        if is_measured || result.verdict == Verdict::Ac {
            check.remark = said;
            if self.protocol == Protocol::Kattis {
                check.next_input = self.take_next_input()?;
            }
        } else {
            let message = said.unwrap_or(format!("rejected by the {}", self.role));
            check.failure = Some(Failure::WrongAnswer(message));
        }

        Ok(check)
    }

    /// The start of each feedback file that it wrote, by name.
    fn feedback(&self) -> Result<HashMap<&'static str, String>, Fault> {
        let scratch = self.sandbox.scratch();
        let mut texts = HashMap::new();
        for name in protocol::FEEDBACK_FILES {
            if let Some(file) = scratch.open(&Path::new(FEEDBACK).join(name))? {
                let mut bytes = Vec::new();
                file.take(MAX_FEEDBACK_BYTES)
                    .read_to_end(&mut bytes)
                    .step(&format!("read {name}"))?;
                texts.insert(name, bytes.to_str_lossy().into_owned());
            }
        }
        Ok(texts)
    }

    /// The input that it wrote for another pass, if any. The rest of the feedback stays for that
    /// pass: it is written anew into an empty folder, as the checker may have left links there.
    fn take_next_input(&self) -> Result<Option<Vec<u8>>, Fault> {
        let scratch = self.sandbox.scratch();
        let Some(mut file) = scratch.open(Path::new(NEXT_INPUT))? else {
            return Ok(None);
        };

        let mut next_input = Vec::new();
        file.read_to_end(&mut next_input)
            .step("read the next pass's input")?;

        let mut kept = Vec::new();
        for name in scratch.files()? {
            if name.starts_with(FEEDBACK) && name != Path::new(NEXT_INPUT) {
                kept.push((scratch.open_existing(&name)?, name));
            }
        }

        self.sandbox.clear()?;
        for (file, name) in kept {
            store(self.sandbox, name, file)?;
        }
        Ok(Some(next_input))
    }
}
