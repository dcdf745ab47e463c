//! Users' text and programs' output: how it is read, and how it is shown.

mod reading;
mod showing;

pub use reading::{
    clean, cleaned, decode, has_extension, has_text_with_hash, line_at, read_settings,
};
pub use showing::{counted, excerpt, first_few, inline_excerpt, last_line, shortened, visible};
