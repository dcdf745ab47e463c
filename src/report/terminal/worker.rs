//! The view of `worker`.

use super::paint::{self, PLAIN};
use crate::event::WorkerEvent;
use crate::text::counted;

pub fn text(event: WorkerEvent) -> String {
    let line = match event {
        WorkerEvent::Ready {
            host,
            address,
            slots,
            isolation,
        } => format!(
            "{host} is ready for tasks from {address}: {} at a time, sandbox: {isolation}",
            counted(slots, "program")
        ),
        WorkerEvent::TaskEnded { label, tests } => format!("{label}: {}", counted(tests, "test")),
    };
    paint::line(PLAIN, line)
}
