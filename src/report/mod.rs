//! A run in the forms that people and programs read. Each depends on the run alone.

mod changes;
mod csv;
mod destination;
mod diff;
mod feedback;
mod figures;
mod html;
mod junit;
mod markdown;
mod progress;
mod saved;
mod stale;
mod standings;
mod summary;
pub mod terminal;

pub use destination::Destination;
pub use feedback::Feedback;
pub use progress::Progress;
pub use saved::load;
pub use stale::stale_answers;
