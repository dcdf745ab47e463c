//! Checks an output, by comparison while it streams or by the problem's checker afterwards.

use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use bstr::ByteSlice;

use super::{Executable, Job, Judge, verdict};
use crate::checker::{Mismatch, compare, testlib};
use crate::model::{Checker, Difference, Limits, MIB, Verdict};
use crate::sandbox::{Ending, Fault, Input, Sandbox, Step};
use crate::text;

const LIMITS: Limits = Limits { time: Duration::from_secs(60), memory: 2048 * MIB, output: 8 * MIB };

pub struct Check {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub difference: Option<Difference>,
    /// What a checker that failed wrote to stderr.
    pub checker_errors: Option<Vec<u8>>,
}

impl Check {
    fn accepted() -> Self {
        Self { verdict: Verdict::Ac, message: None, difference: None, checker_errors: None }
    }
}

impl From<(Verdict, String)> for Check {
    fn from((verdict, message): (Verdict, String)) -> Self {
        Self { verdict, message: Some(message), ..Self::accepted() }
    }
}

/// What became of an output while the solution ran.
pub enum Reading<'a> {
    Compared(Option<Box<Mismatch>>),
    Stored(&'a Sandbox),
}

impl<'a> Reading<'a> {
    pub fn of(job: &Job, answer: impl Read, output: impl Read, checker: Option<&'a Sandbox>) -> Result<Self, Fault> {
        if let Checker::Compare(rules) = job.problem.checker {
            let mismatch = compare(answer, output, rules).step("read the answer")?;
            return Ok(Self::Compared(mismatch.map(Box::new)));
        }
        let sandbox = checker.expect("a checker program has a sandbox");
        store(sandbox, "output", output)?;
        Ok(Self::Stored(sandbox))
    }

    pub fn conclude(self, job: &Job, judge: &Judge) -> Result<Check, Fault> {
        match self {
            Self::Compared(None) => Ok(Check::accepted()),
            Self::Compared(Some(mismatch)) => {
                Ok(Check { difference: Some(mismatch.difference), ..(Verdict::Wa, mismatch.message).into() })
            }
            Self::Stored(sandbox) => {
                store(sandbox, "input", job.open_input()?)?;
                store(sandbox, "answer", job.open_answer()?)?;
                run_checker(job.checker.expect("a checker program is built"), sandbox, judge)
            }
        }
    }
}

fn store(sandbox: &Sandbox, name: &str, mut content: impl Read) -> Result<(), Fault> {
    let copied = sandbox.scratch().create(Path::new(name)).and_then(|mut file| io::copy(&mut content, &mut file));
    copied.map(drop).step(&format!("store the {name} for the checker"))
}

fn run_checker(checker: &Executable, sandbox: &Sandbox, judge: &Judge) -> Result<Check, Fault> {
    let mut command = checker.command(LIMITS, sandbox.working_folder());
    command.words.extend(testlib::FILES.map(Into::into));
    let mut running = sandbox.start(command, &Input::empty()?, judge.cancel)?;
    let mut stdout = Vec::new();
    running.by_ref().take(4096).read_to_end(&mut stdout).step("read the checker's message")?;
    let finished = running.finish()?;

    // An uncaught exception exits with 1, which is also how a checker rejects.
    let crashed = checker.crashed.as_ref().is_some_and(|sign| finished.stderr.contains_str(sign));
    let verdict = match (finished.facts.stopped, finished.facts.ending) {
        (None, Ending::Exited(code)) if !crashed => testlib::verdict(code),
        _ => Verdict::Je,
    };
    let said = text::excerpt(&[&finished.stderr[..], &stdout].concat(), 2, 0, 200).replace('\n', " ");
    Ok(match verdict {
        Verdict::Ac => Check::accepted(),
        Verdict::Je => {
            let why = verdict::of_run(&finished, checker, LIMITS).map_or("an uncaught error".into(), |(_, why)| why);
            Check { checker_errors: Some(finished.stderr), ..(verdict, format!("the checker failed: {why}")).into() }
        }
        _ if said.is_empty() => (verdict, "rejected by the checker".into()).into(),
        _ => (verdict, said).into(),
    })
}
