//! The outputs that take a program's place in an output-only task.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{BuildError, Builder};
use crate::cache::Key;
use crate::launch::Executable;
use crate::model::{
    Diagnostic, OutputName, OutputNames, Source, stored_output_name, usual_output_name,
};

/// The most entries of a folder that are looked at.
const MAX_ENTRIES: usize = 200_000;

/// Each output's name in the cache, and its path.
pub type Outputs = Vec<(PathBuf, PathBuf)>;

impl Builder<'_> {
    /// The outputs among a solution's files, or nothing if it has none and so may be a program.
    pub(super) fn find_outputs(
        &self,
        source: &Source,
        names: &OutputNames,
    ) -> Result<Option<Outputs>, BuildError> {
        let walk = WalkDir::new(&source.path).sort_by_file_name().into_iter();
        let walk = walk.filter_entry(|entry| {
            entry.depth() == 0 || !(entry.is_hidden() || entry.file_name() == "__MACOSX")
        });
        let files = walk
            .take(MAX_ENTRIES)
            .flatten()
            .map(walkdir::DirEntry::into_path)
            .chain(source.companions.clone());

        let mut marked = BTreeMap::<_, Vec<_>>::new();
        let mut bare = BTreeMap::<_, Vec<_>>::new();
        let mut stray = None;
        for path in files.filter(|path| path.is_file()) {
            match names.find(&path) {
                Some(OutputName::Marked(test)) => marked.entry(test).or_default().push(path),
                Some(OutputName::Bare(test)) => bare.entry(test).or_default().push(path),
                Some(OutputName::Stray) => stray = stray.or(Some(path)),
                None => {}
            }
        }

        for (test, mut paths) in marked {
            // A bare name beside an output is the input, unless the output is a mere placeholder.
            if paths[0].metadata().is_ok_and(|file| file.len() == 0) {
                paths.extend(bare.remove(test).unwrap_or_default());
            }
            bare.insert(test, paths);
        }

        if let (Some(stray), Some(lacking)) =
            (stray, names.tests().find(|test| !bare.contains_key(test)))
        {
            let stray = short_name(&stray);
            let lacking = usual_output_name(lacking);
            let message = format!(
                "{} is for no test, and {lacking} is missing; rename, unpack or remove it",
                stray.display()
            );
            return Err(BuildError::Unavailable(message));
        }

        let mut outputs = Vec::new();
        for (test, paths) in bare {
            let differs = |other: &&PathBuf| {
                self.cache.file_digest(other).ok() != self.cache.file_digest(&paths[0]).ok()
            };
            if let Some(other) = paths[1..].iter().find(differs) {
                let message = format!(
                    "{} and {} are both for test {test}; remove one",
                    short_name(&paths[0]).display(),
                    short_name(other).display()
                );
                return Err(BuildError::Unavailable(message));
            }
            outputs.push((stored_output_name(test).into(), paths[0].clone()));
        }

        if outputs.is_empty() {
            return Ok(None);
        }
        Ok(Some(outputs))
    }

    /// Copies them into the cache, where they stay as they are for the whole run.
    pub(super) fn store_outputs(&self, outputs: Outputs) -> Result<Executable, BuildError> {
        let mut key = Key::new();
        for (name, path) in &outputs {
            let unreadable = |error| {
                BuildError::Unavailable(format!("{} cannot be read: {error}", path.display()))
            };
            key.add_value(name)
                .add(self.cache.file_digest(path).map_err(unreadable)?);
        }

        let open = |(name, path): (PathBuf, PathBuf)| {
            Ok((
                name,
                File::open(&path).map_err(|error| Diagnostic::new(&path, error))?,
            ))
        };
        let stored = match self.cache.build(&key) {
            Some(folder) => Ok(folder),
            None => self.cache.store_build(&key, outputs.into_iter().map(open)),
        };
        let folder = stored.map_err(|why| BuildError::Fault(why.to_string()))?;

        Ok(Executable {
            argv: vec![folder.clone().into()],
            files: vec![folder.clone()],
            folder: Some(folder),
            is_outputs: true,
            ..Executable::default()
        })
    }
}

/// The last two parts of a path, by which messages name a file.
fn short_name(path: &Path) -> PathBuf {
    let above = path.iter().count().saturating_sub(2);
    path.iter().skip(above).collect()
}
