//! Accounts for the files and keys of a problem.
//!
//! A reader notes what it consumed in a [`Ledger`]. The files that the finished problem refers to
//! count as consumed too. All the rest is left over, and [`settle`] alone decides what that means.
//! So a reader that forgets something causes a message, and not a wrong verdict.

mod claims;
mod inventory;
mod ledger;
mod leftovers;
mod lost_tests;
mod settings_files;
#[cfg(test)]
mod tests;

pub use claims::{programs_of, test_files_of};
pub use inventory::files_in;
pub use ledger::Ledger;
pub use leftovers::{looks_like_a_test, named_together, settle};
pub use settings_files::{looks_like_settings, other_tool};
