//! A suite of unit tests, each case of which is a test of its problem.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Framework {
    Unittest,
    Pytest,
    Junit4,
    Junit5,
}

impl fmt::Display for Framework {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unittest => "unittest",
            Self::Pytest => "pytest",
            Self::Junit4 => "JUnit 4",
            Self::Junit5 => "JUnit 5",
        })
    }
}

impl Framework {
    pub const ALL: [Self; 4] = [Self::Unittest, Self::Pytest, Self::Junit4, Self::Junit5];
}

/// What it takes to build a solution with a suite.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Suite {
    /// A file of tests, or a folder.
    pub path: PathBuf,
    pub framework: Framework,
    /// The files outside it that it needs: jars and resources, or pytest's settings.
    pub extras: Vec<PathBuf>,
    /// The reference, which is not part of the suite even if it is in its folder.
    pub reference: PathBuf,
    /// The name of the module or class that a contestant's work is known by.
    pub hand_in: String,
    /// All modules or classes that the suite takes from a solution.
    pub modules: Vec<String>,
    /// The files that it imports from a solution in Python, such as `shop/cart.py`.
    pub places: Vec<PathBuf>,
    /// The names of the functions of a reference in Python, without those that any program may have.
    pub functions: BTreeSet<String>,
    /// The Java package in which it expects the hand-in.
    pub package: Option<String>,
    /// Where its cases are written. Both are empty until the cases have been listed.
    pub hidden: Vec<Definition>,
    pub visible: Vec<Definition>,
}

impl Suite {
    /// The folders of the Python package under test that a file is directly in, or an empty path.
    pub fn package_around(&self, file: &Path) -> &Path {
        let folder = file.parent().unwrap_or(file);
        let packages = self
            .places
            .iter()
            .flat_map(|place| place.ancestors().skip(1));
        let around = packages.filter(|package| folder.ends_with(package));
        let innermost = around.max_by_key(|package| package.iter().count());
        innermost.unwrap_or(Path::new(""))
    }

    /// The folder from which the suite imports a file: the one above its package, or its own.
    pub fn home_of<'a>(&self, file: &'a Path) -> &'a Path {
        let depth = self.package_around(file).iter().count();
        file.ancestors().nth(depth + 1).unwrap_or(file)
    }

    /// Where the suite expects a file of this name, in any letter case.
    pub fn place_of(&self, file: &Path) -> Option<&Path> {
        let name = file.file_stem()?;
        let has_name = |place: &&PathBuf| {
            place
                .file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case(name))
        };
        let named = self.places.iter().filter(has_name);
        let package = Some(self.package_around(file));
        let place = named.min_by_key(|place| place.parent() != package)?;
        Some(place)
    }
}

/// The function or method in which a case is written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Definition {
    /// Its file, as the suite is laid out for a run.
    pub file: PathBuf,
    /// The class that it is directly in, or nothing.
    pub owner: String,
    pub name: String,
}

/// What it takes to run a solution that has been built with a suite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuiteTask {
    pub framework: Framework,
    /// The name of the suite's file or folder in the working folder.
    pub root: String,
    pub modules: Vec<String>,
    /// All cases, in the framework's order. Each may depend on those before it.
    pub cases: Vec<PlannedCase>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlannedCase {
    /// The name by which the framework's runner knows it.
    pub id: String,
    /// The same text for all cases that share a class's fixtures.
    pub scope: String,
    pub is_visible: bool,
    /// The limit that takes the place of the problem's.
    pub time_limit: Option<Duration>,
}

/// The case that a test stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuiteCase {
    pub id: String,
    /// What it is worth, relative to the other cases.
    pub weight: f64,
}
