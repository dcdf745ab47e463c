//! A run in the forms that people and programs read. Each depends on the run alone.

mod change_category;
mod changes;
mod csv;
mod destination;
mod diff;
mod feedback;
mod figures;
mod hardening;
mod html;
mod junit;
mod markdown;
mod markdown_text;
mod output_folder;
mod overview;
mod remarks;
mod saved;
mod scores;
mod similarity;
mod standings;
mod summary;
pub mod terminal;
mod times;
mod tone;

pub use destination::Destination;
pub use feedback::Feedback;
pub use hardening::HardeningFile;
pub use output_folder::OutputFolder;
pub use saved::load;
pub use similarity::SimilarityFile;
