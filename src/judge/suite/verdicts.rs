//! From what a runner has reported to the outcomes of cases.

use std::path::Path;

use super::prints::Printed;
use super::process::{Ran, Transcript};
use crate::judge::Outcome;
use crate::language::{lack_in_run, notebook};
use crate::launch::{Executable, Failure, diagnosis};
use crate::model::{CheckerScore, Crash, Detail, Isolation, Limits, rounded};
use crate::sandbox::{ExitStatus, Finished, RunStats};
use crate::suite::protocol::{Ending, Status, Usage};
use crate::text::{excerpt, shortened, visible};

const WIDTH: usize = 200;
/// How many lines are shown of the start and of the end of a trace, and of a message.
const TRACE_LINES: usize = 4;
const MESSAGE_LINES: usize = 12;

/// Gives outcomes to the cases of one process.
pub struct Verdicts<'a> {
    pub program: &'a Executable,
    pub transcript: &'a Transcript,
    pub isolation: Isolation,
}

/// The limit that a case has broken by its runner's figures, if any.
pub fn broken_limit(usage: Usage, limits: Limits, program: &Executable) -> Option<Failure> {
    if usage.memory > limits.memory + program.runtime_memory {
        Some(Failure::Memory(limits.memory))
    } else if usage.cpu > limits.time {
        Some(Failure::CpuTime(limits.time))
    } else {
        None
    }
}

impl Verdicts<'_> {
    /// The outcome of the case that was the `number`th to start.
    pub fn of_case(&self, ran: &Ran, number: usize, limits: Limits) -> Outcome {
        let printed = self.transcript.prints.of(number);
        let mut outcome = match &ran.ending {
            Some(ending) => self.of_ending(ending, &printed, limits),
            None => self.of_exit(ran.usage, &printed, limits),
        };

        let mut broken = broken_limit(ran.usage, limits, self.program);
        if printed.bytes > limits.output {
            broken = Some(Failure::Output(limits.output));
        }
        if broken.is_some() {
            outcome.failure = broken;
        } else if let Some(score) = ran.usage.score
            && ran
                .ending
                .as_ref()
                .is_some_and(|ending| ending.status != Status::Skip)
        {
            // As a share, since the problem may scale the case's points.
            let weight = ran.started.weight.unwrap_or(0.0);
            let share = if score == weight { 1.0 } else { score / weight };
            outcome.checker_score = Some(CheckerScore::Fraction(share));
            outcome.remark = Some(format!("scored {} of {weight}", rounded(score)));
        }

        outcome.cpu = ran.usage.cpu;
        outcome.wall = ran.usage.wall;
        outcome.memory = match ran.usage.memory {
            0 => self.transcript.finished.stats.memory,
            reported => reported,
        };
        outcome
    }

    /// The outcome for the cases that a process never reached, as it ended in an import or a fixture.
    pub fn of_early_exit(&self, limits: Limits) -> Outcome {
        let Transcript {
            reported, prints, ..
        } = self.transcript;
        let mut outcome = self.of_exit(Usage::default(), &prints.of(0), limits);
        let hint = if reported.is_done {
            outcome.failure = Some(Failure::Raised("the case reported no result".into()));
            return outcome;
        } else if reported.is_loaded {
            "that was while its class was set up, before any case"
        } else {
            "that was while the tests imported the code, before any case; put what it does at the \
             top level under `if __name__ == \"__main__\":`"
        };
        outcome.failed_in_setup = true;
        outcome.detail.get_or_insert_default().hint = Some(hint.into());
        outcome
    }

    pub fn of_ending(&self, reported: &Ending, printed: &Printed, limits: Limits) -> Outcome {
        let ending = &reported.masked();
        let first_line = ending.message.lines().next().unwrap_or_default();
        let mut headline = shortened(first_line.as_bytes(), WIDTH);
        if !ending.hint.is_empty() {
            headline = shortened(ending.hint.as_bytes(), WIDTH);
        }

        let failure = match ending.status {
            Status::Pass => return Outcome::default(),
            Status::Fail => Failure::WrongAnswer(headline),
            Status::Skip => {
                Failure::WrongAnswer("the case was skipped, which earns nothing".into())
            }
            Status::Memory => Failure::Memory(limits.memory),
            Status::Timeout => Failure::OwnTimeout(headline),
            Status::Error => self
                .fault_of_host(reported)
                .unwrap_or(Failure::Raised(headline)),
        };

        let (mut trace, crash) = self.trace(ending, first_line);
        if ending.message.trim_end().contains('\n') || !ending.hint.is_empty() {
            trace.push(excerpt(ending.message.as_bytes(), MESSAGE_LINES, 0, WIDTH));
        }
        Outcome {
            failure: Some(failure),
            detail: Some(Box::new(Detail {
                trace: trace.join("\n"),
                crash,
                ..with_output(printed)
            })),
            ..Outcome::default()
        }
    }

    /// The outcome of a step during which the process ended.
    fn of_exit(&self, usage: Usage, printed: &Printed, limits: Limits) -> Outcome {
        let whole = &self.transcript.finished;
        let finished = Finished {
            stats: RunStats {
                cpu: usage.cpu,
                ..whole.stats
            },
            stderr: printed.start.clone(),
            filled_pipe: false,
        };
        let status = ExitStatus::Exited(0);
        let failure = diagnosis::failure(&finished, self.program, limits).unwrap_or_else(|| {
            Failure::Raised(format!(
                "the program ended with {status} before the case did"
            ))
        });

        Outcome {
            failure: Some(failure),
            detail: Some(Box::new(with_output(printed))),
            ..Outcome::default()
        }
    }

    /// The failure for an exception that comes from what this host lacks or refuses.
    fn fault_of_host(&self, ending: &Ending) -> Option<Failure> {
        let files: Vec<_> = self.program.own_folder.files.keys().cloned().collect();
        if let Some(library) = lack_in_run(&ending.message, &files) {
            return Some(Failure::LacksLibrary(shortened(library.as_bytes(), WIDTH)));
        }

        let finished = &self.transcript.finished;
        diagnosis::refused_tmp(finished)
            .or_else(|| diagnosis::refused_by_landlock(finished, self.isolation))
    }

    /// The lines of the suite and the solution that a trace passes, and the solution's innermost.
    fn trace(&self, ending: &Ending, cause: &str) -> (Vec<String>, Option<Crash>) {
        let mut lines = Vec::new();
        let mut crash = None;
        let Some(build) = &self.program.suite else {
            return (lines, crash);
        };

        for (file, line) in &ending.frames {
            let own = build.own_sources.get(Path::new(file));
            let path = own.or(build.suite_sources.get(Path::new(file)));
            let source = path
                .and_then(|path| std::fs::read(path).ok())
                .unwrap_or_default();
            let Some(code) = line_of(&source, *line) else {
                continue;
            };
            let cell = notebook::place(&source, *line)
                .map_or(String::new(), |place| format!(" ({place})"));

            lines.push(format!("{}:{line}{cell}: {code}", visible(file)));
            if own.is_some() {
                crash = Some(Crash {
                    file: visible(file),
                    line: *line,
                    code,
                    cause: shortened(cause.as_bytes(), WIDTH) + &cell,
                });
            }
        }

        lines.dedup();
        if lines.len() > 2 * TRACE_LINES {
            lines.splice(TRACE_LINES..lines.len() - TRACE_LINES, ["…".into()]);
        }
        (lines, crash)
    }
}

fn with_output(printed: &Printed) -> Detail {
    Detail {
        output: excerpt(&printed.start, TRACE_LINES, 0, WIDTH),
        ..Detail::default()
    }
}

fn line_of(bytes: &[u8], number: usize) -> Option<String> {
    let line = bytes
        .split(|&byte| byte == b'\n')
        .nth(number.checked_sub(1)?)?;
    Some(shortened(line.trim_ascii(), WIDTH))
}
