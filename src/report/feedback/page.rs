//! One contestant's page.

use std::io::{self, Write};

use crate::model::{Person, Run};
use crate::report::html;

pub struct Page {
    pub person: Person,
    pub file_name: String,
    /// All that it may show.
    pub run: Run,
}

impl Page {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        html::write_feedback(&self.run, &self.person.name, out)
    }
}
