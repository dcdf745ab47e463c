//! Tests of the binary, with real programs and real files.

mod grading;
mod judging;
mod packages;
mod running;
mod workspace;
