//! From results to points, totals and ranks. Every report takes its figures from here, so that all
//! agree.

mod attempts;
mod cell;
mod changes;
mod mistakes;
mod overview;
mod standings;

pub use attempts::{AttemptRule, counted_attempt};
pub use cell::{StandingsCell, attempt_points, cells};
pub use changes::changed_grades;
pub use mistakes::{Likeness, SharedMistake};
pub use overview::Overview;
pub use standings::{Objective, Row, Standings};
