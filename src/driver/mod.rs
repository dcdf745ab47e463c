//! Drivers: the author's program that calls a solution which is a function or a class.

mod blame;
mod hand_in;
mod hand_in_java;
mod name_clashes;
mod probe;
mod reading;
mod secrecy;

pub use blame::{Blame, blame, second_main_message};
pub use probe::{both_print, may_exit, probe};
pub use reading::{
    Control, ControlKind, driver_languages, is_stub, read_with_driver, solution_language,
};
pub use secrecy::hide_driver;
