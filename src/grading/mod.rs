//! From results to points, totals and ranks. Every report takes its figures from here, so that all agree.

mod cell;
mod standings;

pub use cell::{StandingsCell, cells};
pub use standings::{Objective, Row, Standings};
