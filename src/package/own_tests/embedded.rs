//! Tests that a settings file holds as text.

use std::fs;
use std::path::{Path, PathBuf};

use crate::model::{Diagnostic, Test};
use crate::private_folder::PrivateFolder;

/// The temporary files of such tests.
#[derive(Default)]
pub struct Embedded {
    folder: Option<PrivateFolder>,
    count: usize,
}

impl Embedded {
    /// A sample with this input and answer, which `origin` holds.
    pub fn test(
        &mut self,
        origin: &Path,
        name: String,
        input: impl AsRef<[u8]>,
        answer: Option<&str>,
    ) -> Result<Test, Diagnostic> {
        let mut store = |text: &[u8]| {
            self.store(text)
                .map_err(|error| Diagnostic::new(origin, format!("cannot be unpacked: {error}")))
        };
        let input = store(input.as_ref())?;
        let answer = answer.map(str::as_bytes).map(store).transpose()?;

        Ok(Test {
            name,
            input,
            answer,
            is_sample: true,
            embedded_in: Some(origin.into()),
            ..Test::default()
        })
    }

    fn store(&mut self, text: &[u8]) -> std::io::Result<PathBuf> {
        let folder = match &mut self.folder {
            Some(folder) => folder,
            none => none.insert(PrivateFolder::new()?),
        };
        self.count += 1;
        let path = folder.path().join(self.count.to_string());
        fs::write(&path, text).and(Ok(path))
    }
}
