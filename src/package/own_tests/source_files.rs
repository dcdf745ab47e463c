//! The files that a contestant's source names.

use std::collections::BTreeSet;
use std::path::Path;

use crate::language::Languages;
use crate::syntax::io_files::{self, IoFiles};
use crate::syntax::{Code, paths};
use crate::text;

pub struct SourceFiles {
    /// The contents of all its strings.
    pub strings: BTreeSet<String>,
    pub opened: IoFiles,
}

impl SourceFiles {
    pub fn read(source: &Path, languages: &Languages) -> Self {
        let family = languages
            .for_file(source)
            .first()
            .map(|language| language.family);

        // A source that cannot be read is reported when it is built.
        let text = text::read_settings(source).unwrap_or_default();
        let code = Code::new(text.as_bytes(), family.unwrap_or_default());
        Self {
            strings: paths::strings(&code),
            opened: io_files::find(&code),
        }
    }

    /// Whether it has exactly this name, whole or in parts.
    pub fn has(&self, name: &str) -> bool {
        self.strings.contains(name)
            || self.opened.inputs.contains(name)
            || self.opened.outputs.contains(name)
    }

    /// Whether it may write a file of this name, in any letter case.
    pub fn may_write(&self, file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default();
        let mut outputs = self.opened.outputs.iter();
        outputs.any(|output| name.eq_ignore_ascii_case(output))
    }
}
