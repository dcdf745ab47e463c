//! The files of a download, and what became of each.

use std::fmt;
use std::path::PathBuf;

/// One file of a download, or one folder that is ignored as a whole.
#[derive(Clone, Debug)]
pub struct HandedIn {
    /// Its path, as reports show it.
    pub name: String,
    pub path: PathBuf,
    pub nature: Nature,
    /// The indices of the problems that it is known to be for.
    pub problems: Vec<usize>,
    /// The download says so, and not only its name.
    pub is_assigned: bool,
}

/// What a file is, as far as that says whether it may be somebody's work.
#[derive(Clone, Debug, PartialEq)]
pub enum Nature {
    /// It is found where nobody has done any work, as a README or `.DS_Store` is.
    Boilerplate,
    /// It is the course system's own, or a submission that the contest's rules leave out.
    System,
    /// It is the folder for a problem that is not judged in this run.
    OtherProblem,
    Litter,
    Document,
    UnitTest,
    /// A header, a Makefile or a compiled program.
    Accessory,
    /// A source that another imports.
    Module,
    Program,
    Unknown,
    /// It may hold a program, but cannot be judged. The reason follows the file's name.
    Unusable(String),
}

/// Every file ends in exactly one of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileState {
    Used,
    /// It is known not to be the work on any problem.
    Ignored,
    Unexplained,
}

/// What a person, or nobody, has in a download.
pub type AccountedFiles<'a> = Vec<(&'a HandedIn, FileState)>;

/// The words that follow the file's name.
impl fmt::Display for Nature {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Boilerplate => "is a note or a tool's settings",
            Self::System => "is the system's own, or left out by its rules",
            Self::OtherProblem => "is for a problem that is not judged",
            Self::Litter => "looks like a backup or a tool's file",
            Self::Document => "is not a program",
            Self::UnitTest => "is a unit test",
            Self::Accessory => "is a header, a Makefile or a compiled program",
            Self::Module => "is imported by another source",
            Self::Program => "is a program that is not judged for any problem",
            Self::Unknown => "is of an unknown kind",
            Self::Unusable(why) => why,
        })
    }
}
