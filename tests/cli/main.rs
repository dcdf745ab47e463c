//! Tests of the binary, with real programs and real files.

mod grading;
mod judging;
mod packages;
mod regression;
mod running;
mod workspace;
