//! The events of `listen`.

use std::path::Path;

#[derive(Clone, Copy)]
pub enum ListenEvent<'a> {
    Ready { port: u16 },
    Received(&'a Arrival<'a>),
}

/// A problem that has been saved.
pub struct Arrival<'a> {
    pub title: &'a str,
    /// Its number among the `batch_size` problems that are sent together.
    pub number: usize,
    pub batch_size: usize,
    pub tests: usize,
    pub folder: &'a Path,
    /// Some file was written.
    pub is_new: bool,
    pub is_interactive: bool,
    pub input_file: Option<&'a str>,
    pub output_file: Option<&'a str>,
    /// The source that gets its tests.
    pub source: &'a Path,
    pub has_source: bool,
}
