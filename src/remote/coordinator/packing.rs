//! From an entry to the tasks that a worker can perform.

use std::sync::Arc;

use super::{Coordinator, SendError};
use crate::judge::{BuildError, Executable, Requirement};
use crate::model::{Checker, Judging, Program, Source};
use crate::plan::Entry;
use crate::remote::link::task_subject;
use crate::remote::message::{Lane, Task};

/// An entry's programs, each in a language that one and the same worker has.
pub struct Packed {
    pub lane: Lane,
    solution: Vec<u8>,
    checker: Option<Vec<u8>>,
    interactor: Option<Vec<u8>>,
    /// It runs here, where the results come together.
    pub group_scorer: Option<Arc<Executable>>,
}

/// The tests of one task, and how to run them.
pub struct TaskRequest<'a> {
    pub number: u64,
    pub tests: &'a [usize],
    pub confirmed_timeouts: usize,
    pub alone: bool,
}

impl Coordinator<'_> {
    pub(super) fn pack(&self, Entry { problem, solution, .. }: &Entry) -> Result<Packed, BuildError> {
        let mut lane = Lane::default();
        let mut choose =
            |requirements: &[Requirement]| self.registry.extend(&mut lane, requirements, self.judge.cancel);
        if self.insists_on_namespaces {
            choose(&[Requirement::Namespaces])?;
        }
        let mut pack_jury_program = |role, source: Option<&Source>| {
            let pack = |source: &Source| {
                let packed = self.judge.pack(&Program::Source(source.clone()), &mut choose);
                packed.map_err(|error| error.in_jury_program(role, source))
            };
            source.map(pack).transpose()
        };
        let checker = pack_jury_program("checker", problem.judging.checker.program())?;
        let interactor = pack_jury_program("interactor", problem.judging.interactor.as_ref())?;
        let group_scorer =
            problem.group_scorer.as_ref().map(|source| self.judge.build_jury_program("grader", source)).transpose()?;
        let solution = self.judge.pack(&problem.overlaid(&solution.program), &mut choose)?;
        Ok(Packed { lane, solution, checker, interactor, group_scorer })
    }

    /// Returns once the server has the task and its files.
    pub(super) async fn send_task(
        &self,
        entry: &Entry<'_>,
        packed: &Packed,
        request: TaskRequest<'_>,
    ) -> Result<(), SendError> {
        let Entry { problem, solution, .. } = entry;
        let send = async |packed_program: &Option<Vec<u8>>| match packed_program {
            Some(bytes) => self.send_bytes(bytes).await.map(Some),
            None => Ok(None),
        };
        let bare = |source: &Source| Source::new(source.file_name());
        let judging = &problem.judging;
        let task = Task {
            run: self.run.clone(),
            number: request.number,
            label: format!("{} on {}", solution.name, problem.name),
            limits: problem.limits,
            judging: Judging {
                checker: judging.checker.program().map(bare).map_or(judging.checker.clone(), Checker::Program),
                interactor: judging.interactor.as_ref().map(bare),
                ..judging.clone()
            },
            explainer: if let Some(Program::Builtin(name)) = &problem.reference { Some(name.clone()) } else { None },
            solution: self.send_bytes(&packed.solution).await?,
            checker: send(&packed.checker).await?,
            interactor: send(&packed.interactor).await?,
            tests: self.send_tests(problem, request.tests).await?,
            ends_at_failure: entry.may_stop_early(),
            confirmed_timeouts: request.confirmed_timeouts,
            alone: request.alone,
        };
        let (subject, id) = (task_subject(&packed.lane.name(), &self.run), format!("{}.{}", self.run, task.number));
        self.retry_until_sent(async || self.link.publish(&subject, &id, &task).await).await
    }
}
