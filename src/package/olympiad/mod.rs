//! Olympiad tasks: those of CMS and task-maker, and those of tps.

mod cms;
mod cms_scoring;
mod expected;
mod gen_file;
mod programs;
mod subtasks;
mod tps;
mod tps_tests;

pub use cms::FORMAT as CMS;
pub use tps::FORMAT as TPS;
