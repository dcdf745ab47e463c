//! Runs a solution's cases many to a process, and hands their outcomes out one job at a time.
//!
//! The cases always run in the framework's order, whichever job asks first, so that no result depends
//! on scheduling. The visible ones run in a build without the hidden ones. Those then run in the whole
//! suite, with the visible ones in their places, since a case may depend on any before it.

use std::sync::Arc;
use std::time::Duration;

use super::import::ImportFailure;
use super::process::{Process, Ran, Transcript};
use super::verdicts::{Verdicts, broken_limit};
use crate::judge::job::EXTENDED_TIME_FACTOR;
use crate::judge::{Job, Outcome, Rerun, TimeBudget};
use crate::launch::{Executable, Quota, SandboxFactory};
use crate::model::{JobSpec, Limits, SuiteTask, Verdict};
use crate::sandbox::{Cancel, Fault};

/// The time that a case gets beyond its limit before it is stopped. The order to start its clock
/// takes a moment to arrive, and its runner's own figure decides the verdict.
const GRACE: Duration = Duration::from_millis(100);

/// What is known of one solution's cases. They are named by their index in the task.
pub struct SuiteRuns {
    solution: Arc<Executable>,
    spec: JobSpec,
    visible: Vec<Option<Settled>>,
    whole: Vec<Option<Settled>>,
    /// The case whose outcome was the last to be handed out, if that called for a run alone.
    doubted: Option<usize>,
    has_tried_import: bool,
    import_failure: Option<ImportFailure>,
}

#[derive(Clone)]
struct Settled {
    outcome: Outcome,
    /// The cases that its process was to run.
    process: Arc<[usize]>,
}

/// All that stays the same within one job.
pub struct Request<'a> {
    pub job: &'a Job<'a>,
    pub task: &'a SuiteTask,
    pub factory: &'a SandboxFactory,
    /// Working it out reads the disk, and most jobs start no process.
    pub quota: &'a dyn Fn() -> Quota,
    pub cancel: &'a Cancel,
}

impl SuiteRuns {
    pub fn new(job: &Job, task: &SuiteTask) -> Self {
        Self {
            solution: job.programs.solution.clone(),
            spec: job.case.spec.clone(),
            visible: vec![None; task.cases.len()],
            whole: vec![None; task.cases.len()],
            doubted: None,
            has_tried_import: false,
            import_failure: None,
        }
    }

    pub fn are_for(&self, job: &Job) -> bool {
        Arc::ptr_eq(&self.solution, &job.programs.solution) && self.spec == *job.case.spec
    }

    pub fn outcome(&mut self, request: &Request) -> Result<Outcome, Fault> {
        let cases = &request.task.cases;
        let id = request.job.case.test.case.as_ref().map(|case| &case.id);
        let index = cases.iter().position(|case| Some(&case.id) == id);
        let index = index.ok_or_else(|| Fault::Permanent("the suite has no such case".into()))?;

        let mut outcome = self.settle(request, index)?;
        let has_crashed = outcome.detail.as_ref().is_some_and(|it| it.crash.is_some());
        if !cases[index].is_visible && outcome.verdict() == Verdict::Rte && has_crashed {
            self.explain_import(request, &mut outcome)?;
        }
        Ok(outcome)
    }

    fn explain_import(&mut self, request: &Request, outcome: &mut Outcome) -> Result<(), Fault> {
        if !self.has_tried_import {
            self.import_failure = ImportFailure::find(
                &self.solution,
                request.task,
                request.job.case,
                request.factory,
                (request.quota)(),
                request.cancel,
            )?;
            self.has_tried_import = true;
        }
        if let Some(failure) = &self.import_failure {
            failure.explain(outcome);
        }
        Ok(())
    }

    /// Runs what it takes to give the case with this index its outcome.
    fn settle(&mut self, request: &Request, index: usize) -> Result<Outcome, Fault> {
        let cases = &request.task.cases;
        let whole = &*self.solution;
        let apart = whole.suite.as_ref().and_then(|it| it.visible.as_deref());
        let mut visible = Part {
            request,
            program: apart.unwrap_or(whole),
            cases: (0..cases.len())
                .filter(|&it| cases[it].is_visible)
                .collect(),
            settled: &mut self.visible,
        };

        let mut part = if cases[index].is_visible {
            visible
        } else {
            for case in visible.cases.clone() {
                visible.settle(case)?;
            }
            // A visible case that has broken a limit would only break it again.
            let is_harmless = |case: &usize| {
                let settled = visible.settled[*case].as_ref();
                settled.is_none_or(|it| {
                    matches!(
                        it.outcome.verdict(),
                        Verdict::Ac | Verdict::Wa | Verdict::Rte
                    )
                })
            };
            let last = cases.iter().rposition(|case| !case.is_visible);
            Part {
                request,
                program: whole,
                cases: (0..=last.unwrap_or(index)).filter(is_harmless).collect(),
                settled: &mut self.whole,
            }
        };

        if self.doubted.take() == Some(index) {
            part.run_again(index)?;
        }
        let has_run_now = part.settled[index].is_none();
        let mut outcome = part.settle(index)?;
        if outcome.rerun != Rerun::Never {
            self.doubted = Some(index);
            // Whether the host was shared is known only for the time of this job.
            if !has_run_now {
                outcome.rerun = Rerun::Always;
            }
        }
        Ok(outcome)
    }
}

/// The cases that run in one build.
struct Part<'a> {
    request: &'a Request<'a>,
    program: &'a Executable,
    cases: Vec<usize>,
    settled: &'a mut [Option<Settled>],
}

impl Part<'_> {
    /// Runs processes until a case has its outcome. Each settles at least one.
    fn settle(&mut self, case: usize) -> Result<Outcome, Fault> {
        loop {
            if let Some(settled) = &self.settled[case] {
                return Ok(settled.outcome.clone());
            }
            let open = self.cases.iter().copied();
            let open = open.filter(|&case| self.settled[case].is_none());
            self.run(open.collect(), false)?;
        }
    }

    /// Repeats the process in which a case was too slow, now that the host is free. The cases before
    /// it keep their outcomes.
    fn run_again(&mut self, case: usize) -> Result<(), Fault> {
        let Some(Settled { process, .. }) = self.settled[case].clone() else {
            return Ok(());
        };
        for &later in process.iter().filter(|&&other| other >= case) {
            self.settled[later].take_if(|settled| Arc::ptr_eq(&settled.process, &process));
        }
        self.run(process, true)
    }

    fn limits(&self, case: usize) -> Limits {
        let limits = self.request.job.case.spec.limits;
        Limits {
            time: self.request.task.cases[case]
                .time_limit
                .unwrap_or(limits.time),
            ..limits
        }
    }

    fn run(&mut self, wanted: Arc<[usize]>, is_alone: bool) -> Result<(), Fault> {
        let Request { job, task, .. } = *self.request;
        let is_extended = job.budget == TimeBudget::Extended;
        let index_of = |id: &str| wanted.iter().copied().find(|&it| task.cases[it].id == id);
        let limits_of = |id: &str| index_of(id).map_or(job.case.spec.limits, |it| self.limits(it));
        let factor = if is_extended {
            EXTENDED_TIME_FACTOR
        } else {
            1.0
        };

        let process = Process {
            program: self.program,
            task,
            case: job.case,
            wanted: wanted.iter().map(|&case| &*task.cases[case].id).collect(),
            allowance: &|id| limits_of(id).time.mul_f64(factor) + GRACE,
            is_last: &|ran: &Ran| {
                broken_limit(ran.usage, limits_of(&ran.started.id), self.program).is_some()
            },
        };
        let between = Limits {
            time: process.time_between_cases(),
            ..job.case.spec.limits
        };
        let transcript = process.run(
            self.request.factory,
            (self.request.quota)(),
            self.request.cancel,
        )?;

        for (case, mut outcome) in self.outcomes(&wanted, &transcript, between) {
            if let Some(failure) = &outcome.failure
                && !is_alone
            {
                outcome.rerun = Rerun::after(failure, &transcript.finished, job.case, job.budget);
            }
            self.settled[case].get_or_insert(Settled {
                outcome,
                process: wanted.clone(),
            });
        }
        Ok(())
    }

    /// The outcomes that a process settles. Of two for one case, the first counts.
    fn outcomes(
        &self,
        wanted: &[usize],
        transcript: &Transcript,
        between: Limits,
    ) -> Vec<(usize, Outcome)> {
        let cases = &self.request.task.cases;
        let reported = &transcript.reported;
        let verdicts = Verdicts {
            program: self.program,
            transcript,
            isolation: self.request.factory.isolation,
        };

        let mut outcomes = Vec::new();
        for (number, ran) in (1..).zip(&reported.cases) {
            if let Some(&case) = wanted.iter().find(|&&it| cases[it].id == ran.started.id) {
                outcomes.push((case, verdicts.of_case(ran, number, self.limits(case))));
            }
        }
        // A case that a framework repeats must pass every time.
        outcomes.sort_by_key(|(_, outcome)| outcome.failure.is_none());

        for broken in &reported.broken {
            let mut outcome = verdicts.of_ending(&broken.ending, &transcript.prints.of(0), between);
            outcome.failed_in_setup = true;
            let inside = wanted
                .iter()
                .filter(|&&it| cases[it].id.starts_with(&broken.scope));
            outcomes.extend(inside.map(|&case| (case, outcome.clone())));
        }
        if !outcomes.is_empty() {
            return outcomes;
        }

        // The process ended before any case, and would do so again for each of these.
        let outcome = verdicts.of_early_exit(between);
        let scope = &cases[wanted[0]].scope;
        let is_lost = |&&case: &&usize| {
            reported.is_done || !reported.is_loaded || cases[case].scope == *scope
        };
        let lost = wanted.iter().filter(is_lost);
        lost.map(|&case| (case, outcome.clone())).collect()
    }
}
