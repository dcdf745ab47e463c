//! A program packed for another host to build.

use std::collections::BTreeSet;
use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::requirement::Requirement;
use crate::build::{BuildError, BuildOptions, Builder, FoundProgram, Invocation};
use crate::cache::{Bundle, Key, files_of_build, stays_inside};
use crate::driver::{Control, ControlKind};
use crate::language::{BuildFlags, Language, Project, is_binary, language_of_make_project};
use crate::launch::{Executable, SandboxFactory};
use crate::model::Program;

#[derive(Serialize, Deserialize)]
enum PackedProgram {
    Builtin(String),
    Outputs(Bundle),
    Project {
        language: String,
        project: PackedProject,
        options: BuildOptions,
        control: Option<Box<PackedControl>>,
    },
    /// A command line. Its files keep their places, below a new root.
    Invocation {
        tool: Option<String>,
        argv: Vec<Word>,
        files: Bundle,
        library_path: BTreeSet<OsString>,
    },
}

#[derive(Serialize, Deserialize)]
struct PackedControl {
    project: PackedProject,
    kind: ControlKind,
    driver_files: Vec<OsString>,
}

#[derive(Serialize, Deserialize)]
struct PackedProject {
    files: Bundle,
    sources: Vec<OsString>,
    main: OsString,
    entry: Option<String>,
    home: Option<OsString>,
    cpp_standard: Option<u32>,
    flags: Vec<String>,
    is_debug: bool,
    runtime_options: Vec<String>,
}

impl PackedProject {
    fn new(project: Project) -> Self {
        Self {
            files: project.files.into_iter().collect(),
            sources: project.sources.into_iter().map(Into::into).collect(),
            main: project.main.into(),
            entry: project.entry,
            home: project.home.map(Into::into),
            cpp_standard: project.cpp_standard,
            flags: project.flags.words,
            is_debug: project.flags.is_debug,
            runtime_options: project.runtime_options,
        }
    }

    fn unpack(self, language: &Language) -> Result<Project<'_>, Box<dyn Error>> {
        let Self {
            files,
            sources,
            main,
            entry,
            home,
            cpp_standard,
            flags,
            is_debug,
            runtime_options,
        } = self;

        // Another host must not choose which of this one's folders a compiler sees.
        let flags = BuildFlags {
            words: flags,
            include_folders: Vec::new(),
            is_debug,
        };

        // Both become folders that this host makes in a scratch folder.
        let home = home.map(PathBuf::from);
        let main = PathBuf::from(main);
        if !stays_inside(&main) || !home.as_deref().is_none_or(stays_inside) {
            return Err("it starts outside its own folder".into());
        }

        Ok(Project {
            languages: vec![language],
            files: files.into_files()?.collect(),
            sources: sources.into_iter().map(Into::into).collect(),
            main,
            entry,
            home,
            cpp_standard,
            rust_edition: None,
            flags,
            runtime_options,
        })
    }
}

#[derive(Serialize, Deserialize)]
enum Word {
    Text(OsString),
    File(OsString),
}

/// Takes alternative requirements, the best first. Returns the index of one that a worker meets.
pub type Choose<'a> = &'a mut dyn FnMut(&[Requirement]) -> Result<usize, BuildError>;

pub fn pack(builder: &Builder, program: &Program, choose: Choose) -> Result<Vec<u8>, BuildError> {
    let packed = match builder.find(program)? {
        FoundProgram::Builtin(name) => PackedProgram::Builtin(name),
        FoundProgram::Outputs(outputs) => PackedProgram::Outputs(
            Bundle::read(outputs.into_iter())
                .map_err(|why| BuildError::Unavailable(why.to_string()))?,
        ),
        FoundProgram::Project(project, options, control) => {
            // What a Makefile makes is run by the command of its language.
            if project.languages[0].is_make()
                && let Some(language) = language_of_make_project(&project, builder.languages)
            {
                choose(&[Requirement::language(language)])?;
            }

            let requirements: Vec<_> = project
                .languages
                .iter()
                .map(|language| Requirement::language(language))
                .collect();
            PackedProgram::Project {
                language: project.languages[choose(&requirements)?].id.clone(),
                project: PackedProject::new(project),
                options,
                control: control.map(|control| {
                    Box::new(PackedControl {
                        project: PackedProject::new(control.project),
                        kind: control.kind,
                        driver_files: control.driver_files.into_iter().map(Into::into).collect(),
                    })
                }),
            }
        }
        FoundProgram::Invocation(invocation) | FoundProgram::Cargo(invocation, _) => {
            let requirement = match &invocation.tool {
                Some(tool) => Requirement::Tool(tool.clone()),
                None => Requirement::this_machine(),
            };
            choose(&[requirement])?;
            pack_invocation(builder.sandboxes, invocation)?
        }
    };

    Ok(postcard::to_stdvec(&packed).expect("a packed program is plain data"))
}

fn pack_invocation(
    sandboxes: &SandboxFactory,
    invocation: Invocation,
) -> Result<PackedProgram, BuildError> {
    let Invocation {
        tool, argv, files, ..
    } = invocation;
    let is_word = |path: &Path| argv.iter().any(|word| word == path);
    let real = |path: &Path| {
        path.canonicalize()
            .ok()
            .filter(|real| real.is_file() || real.is_dir())
    };
    // An import or a library is known by its own name, even if it is a link.
    let place = |path: &Path| {
        if is_word(path) {
            real(path)
        } else {
            Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
        }
    };

    let is_library = |path: &Path| !is_word(path) && is_binary(path);
    // The other host has its own copy of a system library, and it goes with that host's loader.
    let own = files.iter().filter(|path| {
        !is_library(path) || real(path).is_some_and(|at| !sandboxes.always_shows(&at))
    });
    let libraries = own.clone().filter(|path| is_library(path));
    let library_path = libraries
        .filter_map(|path| Some(below_root(place(path)?.parent()?).into()))
        .collect();

    let places: BTreeSet<_> = own.filter_map(|path| place(path)).collect();
    let visible = places.iter().flat_map(|top| visible_files(sandboxes, top));
    let bundle = Bundle::read(visible.map(|path| (below_root(&path), path)));
    let bundle = bundle.map_err(|why| BuildError::Unavailable(why.to_string()))?;

    let word = |word: &OsString| match real(word.as_ref()) {
        Some(real) if files.iter().any(|file| file == word) => Word::File(below_root(&real).into()),
        _ => Word::Text(word.clone()),
    };
    Ok(PackedProgram::Invocation {
        tool,
        argv: argv.iter().map(word).collect(),
        files: bundle,
        library_path,
    })
}

/// The files that a sandbox would show of a file or folder.
fn visible_files(sandboxes: &SandboxFactory, top: &Path) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(top).sort_by_file_name().into_iter();
    let shown = walk.filter_entry(|entry| {
        (entry.depth() == 0 && top.is_dir()) || !sandboxes.hidden().contains(entry.path())
    });
    let is_inside = move |path: &Path| {
        path == top || path.canonicalize().is_ok_and(|real| real.starts_with(top))
    };
    shown
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .filter(move |path| path.is_file() && is_inside(path))
}

/// Builds the program in a file that holds what [`pack`] made.
pub fn build(builder: &Builder, file: &Path) -> Result<Arc<Executable>, BuildError> {
    let found = unpack(builder, file)
        .map_err(|why| BuildError::Fault(format!("cannot unpack the program: {why}")))?;
    builder.finish(found)
}

fn unpack<'a>(builder: &'a Builder, file: &Path) -> Result<FoundProgram<'a>, Box<dyn Error>> {
    let bytes = std::fs::read(file)?;
    Ok(match postcard::from_bytes(&bytes)? {
        PackedProgram::Builtin(name) => FoundProgram::Builtin(name),
        PackedProgram::Outputs(files) => FoundProgram::Outputs(
            files_of_build(&files.unpack(builder.cache, Key::new().add(&bytes))?).collect(),
        ),
        PackedProgram::Project {
            language,
            project,
            options,
            control,
        } => {
            let language = builder
                .languages
                .with_id(&language)
                .ok_or("its language is unknown here")?;
            let control = match control {
                Some(packed) => Some(Box::new(Control {
                    project: packed.project.unpack(language)?,
                    kind: packed.kind,
                    driver_files: packed.driver_files.into_iter().map(Into::into).collect(),
                })),
                None => None,
            };
            FoundProgram::Project(project.unpack(language)?, options, control)
        }
        PackedProgram::Invocation {
            tool,
            argv,
            files,
            library_path,
        } => {
            if let Some(name) = &tool {
                Requirement::Tool(name.clone()).offer(builder)?;
            }

            let root = files.unpack(builder.cache, Key::new().add(&bytes))?;
            let word = |word| match word {
                Word::Text(text) => text,
                Word::File(name) => root.join(name).into(),
            };
            let argv = argv.into_iter().map(word).collect();
            let library_path = library_path
                .iter()
                .map(|folder| root.join(folder))
                .collect();
            FoundProgram::Invocation(Invocation {
                tool,
                argv,
                files: vec![root],
                listed: Vec::new(),
                library_path,
            })
        }
    })
}

fn below_root(absolute: &Path) -> PathBuf {
    absolute.components().skip(1).collect()
}
