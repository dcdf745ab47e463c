//! Judging on other machines, through NATS JetStream. The only async code.
//!
//! ```text
//! coordinator ── heartbeat, each second ──▶ workers    the run's requirements and open tasks
//!             ◀─ presence ────────────────             slots, and which requirements each can meet
//!             ── files ──▶ object store ──▶            tests and programs, by hash
//!             ── tasks ──▶ work queue ────▶            one solution and some of its tests
//!             ◀─ reports ─ work queue ◀────            the build, each test, the end of the task
//! ```
//!
//! Tasks with the same requirements share a *lane*: a subject, and a consumer that only workers who
//! meet them pull from. JetStream may deliver a task or a report twice, so the coordinator keeps
//! the first result of each test.

mod address;
mod coordinator;
mod file_locks;
mod link;
mod message;
mod packed_program;
mod requirement;
mod timeouts;
mod worker;

pub use address::{Address, secret_files};
pub use coordinator::Coordinator;
pub use worker::Worker;

/// This build's version. Both sides must be built from the same source.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("SOURCE_HASH"));
