//! Notices a server or workers that have gone, and tasks that will never come back.

use std::time::{Duration, Instant};

use futures_util::StreamExt;

use super::Dispatch;
use crate::remote::coordinator::{Coordinator, GIVE_UP_AFTER, TICK};
use crate::remote::link::{ACK_WAIT, TASKS, task_subject};
use crate::remote::message::Lane;

const SILENCE_WORTH_A_WARNING: Duration = Duration::from_secs(4);

fn nobody_for(lane: &Lane) -> String {
    if lane.0.is_empty() { "no worker".into() } else { format!("no worker with {lane}") }
}

impl Dispatch<'_> {
    pub(super) fn inspect(&mut self) {
        self.inspected = Instant::now();
        let coordinator = self.coordinator;
        self.report_connection_warnings();
        let memory = self.entries.iter().map(|entry| entry.problem.limits.memory).max().unwrap_or(0);
        for warning in coordinator.registry.host_warnings(memory) {
            if coordinator.warned.borrow_mut().insert(warning.clone()) {
                (self.warn)(&warning);
            }
        }
        self.tasks(|_| true).into_iter().for_each(|task| self.check_workers_for(task));
        if self.heard.elapsed() > ACK_WAIT + Duration::from_secs(2) && !coordinator.judge.cancel.is_set() {
            self.heard = Instant::now();
            self.recover_lost_tasks();
        }
    }

    fn report_connection_warnings(&self) {
        self.coordinator.connection_warnings.try_iter().for_each(|warning| (self.warn)(&warning));
    }

    /// For as long as sending holds everything else up.
    pub(super) async fn keep_reporting<T>(&self) -> T {
        loop {
            tokio::time::sleep(TICK).await;
            self.report_connection_warnings();
        }
    }

    pub(super) fn check_workers_for(&mut self, task: u64) {
        let Some(open) = self.open.get(&task) else { return };
        let (lane, patience) = (&self.packed[&open.entry].lane, GIVE_UP_AFTER.as_secs());
        let silence = self.coordinator.registry.silence(lane);
        if silence > GIVE_UP_AFTER {
            self.fail_task(task, &format!("{} has answered for {patience} s", nobody_for(lane)), None);
        } else if silence < SILENCE_WORTH_A_WARNING {
            self.warned_lanes.remove(lane);
        } else if self.coordinator.link.is_connected() && self.warned_lanes.insert(lane.clone()) {
            (self.warn)(&format!("{} answers; waiting up to {patience} s for one", nobody_for(lane)));
        }
    }

    /// A server that crashed, or came back with an empty store, cannot deliver what it no longer has.
    fn recover_lost_tasks(&mut self) {
        let Coordinator { runtime, link, run, .. } = self.coordinator;
        let holds_none = async {
            let stream = link.streams.get_stream_no_info(TASKS).await.ok()?;
            Some(stream.info_with_subjects(task_subject("*", run)).await.ok()?.next().await.is_none())
        };
        if link.is_connected() && runtime.block_on(holds_none) == Some(true) {
            self.tasks(|_| true).into_iter().for_each(|task| self.take_back(task, true));
        }
    }
}
