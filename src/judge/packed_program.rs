//! A program packed for another host to build, and what that host must have.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::build::{FoundProgram, Terms};
use super::command::Invocation;
use super::{BuildError, Executable, Judge, Requirement};
use crate::cache::{Bundle, Key};
use crate::language::{Project, is_elf};
use crate::model::Program;

#[derive(Serialize, Deserialize)]
enum PackedProgram {
    Builtin(String),
    Project {
        language: String,
        files: Bundle,
        sources: Vec<OsString>,
        main: OsString,
        class: String,
        cpp_standard: Option<u32>,
        terms: Terms,
    },
    /// Its files keep their places, below a new root.
    Invocation {
        tool: Option<String>,
        argv: Vec<Word>,
        files: Bundle,
        library_path: BTreeSet<OsString>,
    },
}

#[derive(Serialize, Deserialize)]
enum Word {
    Text(OsString),
    File(OsString),
}

/// Given needs of which any one will do, the best first: the index of one that can be met, or why none can.
pub type Choose<'a> = &'a mut dyn FnMut(&[Requirement]) -> Result<usize, BuildError>;

impl Judge<'_> {
    pub fn pack(&self, program: &Program, choose: Choose) -> Result<Vec<u8>, BuildError> {
        let packed_program = match self.find(program)? {
            FoundProgram::Builtin(name) => PackedProgram::Builtin(name),
            FoundProgram::Project(Project { languages, files, sources, main, class, cpp_standard }, terms) => {
                let needs: Vec<_> = languages.iter().map(|language| Requirement::language(language)).collect();
                PackedProgram::Project {
                    language: languages[choose(&needs)?].id.clone(),
                    files: files.into_iter().collect(),
                    sources: sources.into_iter().map(Into::into).collect(),
                    main: main.into(),
                    class,
                    cpp_standard,
                    terms,
                }
            }
            FoundProgram::Invocation(invocation) => {
                choose(&[invocation.tool.clone().map_or_else(Requirement::this_machine, Requirement::Tool)])?;
                self.pack_invocation(invocation).map_err(BuildError::Unavailable)?
            }
        };
        Ok(postcard::to_stdvec(&packed_program).expect("a parcel is plain data"))
    }

    fn pack_invocation(&self, Invocation { tool, argv, files, .. }: Invocation) -> Result<PackedProgram, String> {
        let is_word = |path: &Path| argv.iter().any(|word| word == path);
        let real = |path: &Path| path.canonicalize().ok().filter(|real| real.is_file() || real.is_dir());
        // An import or a library is known by its own name, even if it is a link.
        let place = |path: &Path| match is_word(path) {
            true => real(path),
            false => Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)),
        };
        let is_library = |path: &Path| !is_word(path) && is_elf(path);
        // The other host has its own copy of a system library, and it goes with that host's loader.
        let own = files.iter().filter(|path| !is_library(path) || real(path).is_some_and(|at| !self.view.covers(&at)));
        let libraries = own.clone().filter(|path| is_library(path));
        let library_path = libraries.filter_map(|path| Some(below_root(place(path)?.parent()?).into())).collect();
        let places: BTreeSet<_> = own.filter_map(|path| place(path)).collect();
        let visible = places.iter().flat_map(|top| self.visible_files(top));
        let bundle = Bundle::read(visible.map(|path| (below_root(&path), path))).map_err(|error| error.to_string())?;
        let word = |word: &OsString| match real(word.as_ref()).filter(|_| files.iter().any(|file| file == word)) {
            Some(real) => Word::File(below_root(&real).into()),
            None => Word::Text(word.clone()),
        };
        Ok(PackedProgram::Invocation { tool, argv: argv.iter().map(word).collect(), files: bundle, library_path })
    }

    /// What a sandbox would show of a file or folder.
    fn visible_files(&self, top: &Path) -> impl Iterator<Item = PathBuf> {
        let walk = WalkDir::new(top).sort_by_file_name().into_iter();
        let shown =
            walk.filter_entry(|entry| (entry.depth() == 0 && top.is_dir()) || !self.hidden.contains(entry.path()));
        let is_inside = move |path: &Path| path == top || path.canonicalize().is_ok_and(|real| real.starts_with(top));
        shown.flatten().map(walkdir::DirEntry::into_path).filter(move |path| path.is_file() && is_inside(path))
    }

    /// Builds what [`Self::pack`] made, once. The file's name must tell its content.
    pub fn build_packed(&self, file: &Path) -> Result<Arc<Executable>, BuildError> {
        let unpack = || self.unpack(file).map_err(|why| BuildError::Fault(format!("cannot unpack the program: {why}")));
        self.packed_programs.get(file.into(), || self.finish(unpack()?))
    }

    fn unpack(&self, file: &Path) -> Result<FoundProgram<'_>, String> {
        let bytes = std::fs::read(file).map_err(|error| error.to_string())?;
        Ok(match postcard::from_bytes(&bytes).map_err(|error| error.to_string())? {
            PackedProgram::Builtin(name) => FoundProgram::Builtin(name),
            PackedProgram::Project { language, files, sources, main, class, cpp_standard, terms } => {
                let languages = vec![self.languages.with_id(&language).ok_or("its language is unknown here")?];
                let (files, sources) = (
                    files.into_files().map_err(|error| error.to_string())?.collect(),
                    sources.into_iter().map(Into::into).collect(),
                );
                FoundProgram::Project(
                    Project { languages, files, sources, main: main.into(), class, cpp_standard },
                    terms,
                )
            }
            PackedProgram::Invocation { tool, argv, files, library_path } => {
                tool.iter().try_for_each(|name| self.offer(&Requirement::Tool(name.clone())).map(drop))?;
                let root = files.unpack(self.cache, Key::new().add(&bytes)).map_err(|error| error.to_string())?;
                let word = |word| match word {
                    Word::Text(text) => text,
                    Word::File(name) => root.join(name).into(),
                };
                let argv = argv.into_iter().map(word).collect();
                let library_path = library_path.iter().map(|folder| root.join(folder)).collect();
                FoundProgram::Invocation(Invocation { tool, argv, files: vec![root], listed: Vec::new(), library_path })
            }
        })
    }
}

fn below_root(absolute: &Path) -> PathBuf {
    absolute.components().skip(1).collect()
}
