//! From the paths on a command line to problems.

mod finishing;
mod sources;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use self::finishing::finish;
use super::discover::{Place, Sources, Walk};
use super::library_tests::LibraryTests;
use super::own_tests::{GivenInputs, is_source_file, take_out_inputs};
use super::{Archive, Found, Known, built_in, formats, load, named_solution, own_tests};
use crate::model::{Diagnostic, Package};

/// A contest's zip may hold its problems' zips, but those hold no further ones.
const MAX_NESTED_ZIPS: usize = 2;

/// What counts as a problem, besides a folder with tests.
#[derive(Clone, Copy, Default)]
pub struct Search<'a> {
    /// The globs that choose the inputs. With any, each path is one problem.
    pub input_patterns: &'a [String],
    /// A lone path has a problem even if it leads to no tests.
    pub allows_no_tests: bool,
    /// If no problem has solutions, the sources that are among the tests are paired with them.
    pub pairs_sources: bool,
    /// The input that the path `-` stands for.
    pub piped_input: Option<&'a [u8]>,
}

/// The problems in these folders and zips, or of these source files.
pub fn find(paths: &[PathBuf], known: Known, search: Search) -> Found {
    let (paths, given) = &if search.input_patterns.is_empty() {
        take_out_inputs(paths, known.languages, search.piped_input)
    } else {
        (paths.to_vec(), GivenInputs::default())
    };

    let find = |sources| {
        Finder {
            known,
            input_patterns: search.input_patterns,
            allows_no_tests: search.allows_no_tests
                && matches!(&paths[..], [only] if !Archive::is_zip(only)),
            sources,
            given,
            seen: HashSet::new(),
            left_out: Vec::new(),
            found: Found::default(),
        }
        .find(paths)
    };
    if !search.pairs_sources {
        return find(Sources::Ignored);
    }

    let found = find(Sources::Noted);
    let has_solutions = found
        .problems
        .iter()
        .any(|problem| !problem.to_judge().is_empty());
    if !has_solutions && paths.iter().all(|path| path.is_dir()) {
        find(Sources::Paired)
    } else {
        found
    }
}

struct Finder<'a> {
    known: Known<'a>,
    input_patterns: &'a [String],
    allows_no_tests: bool,
    sources: Sources,
    given: &'a GivenInputs<'a>,
    /// The real paths of the problems so far.
    seen: HashSet<Option<PathBuf>>,
    /// What may be part of no problem.
    left_out: Vec<PathBuf>,
    found: Found,
}

/// How the search got to a path.
#[derive(Clone, Copy)]
struct Route<'a> {
    /// The path as the user would write it, which differs within a zip.
    named: &'a Path,
    /// The zips that were unpacked on the way, the outermost first.
    zips: &'a [&'a Path],
}

impl<'a> Route<'a> {
    /// The route to a path that is in no zip.
    fn direct(named: &'a Path) -> Self {
        Self { named, zips: &[] }
    }
}

impl Finder<'_> {
    fn find(mut self, paths: &[PathBuf]) -> Found {
        let paths = &match LibraryTests::find(paths, self.known.languages) {
            Some(tests) => self.add_library(tests),
            None => paths.to_vec(),
        };
        let are_sources = paths
            .iter()
            .all(|path| is_source_file(path, self.known.languages) || !path.exists());
        for path in paths {
            if are_sources && path.is_file() && self.input_patterns.is_empty() {
                self.add_source(path);
            } else {
                self.add_path(path, Route::direct(path));
            }
        }

        finish(self.found, self.left_out, self.known.languages)
    }

    /// Adds the problems in a folder or zip.
    fn add_path(&mut self, path: &Path, route: Route) {
        if built_in::is_built_in(path) {
            return self.add_built_in(path);
        }
        let Some(zip) = Archive::containing(path) else {
            return self.add_folder(path, route);
        };
        if route.zips.len() == MAX_NESTED_ZIPS {
            let message = format!("is within {MAX_NESTED_ZIPS} other zips, and is not opened");
            return self.found.errors.push(Diagnostic::new(zip, message));
        }

        match Archive::unpack(zip) {
            Ok(archive) => {
                let inner = archive.unpacked(path).unwrap_or(archive.folder.clone());
                let zips = &[route.zips, &[zip]].concat();
                self.add_path(&inner, Route { zips, ..route });
                self.found.archives.push(archive);
            }
            Err(error) => self.found.errors.push(error),
        }
    }

    fn add_built_in(&mut self, name: &Path) {
        if self
            .found
            .archives
            .iter()
            .any(|archive| archive.zip == name)
        {
            return;
        }

        match built_in::unpack(name) {
            Ok(archive) => {
                let route = Route::direct(name);
                self.add_root(&archive.folder, &archive.folder, route);
                self.found.archives.push(archive);
            }
            Err(error) => self.found.errors.push(error),
        }
    }

    /// Adds the problems that a library's tests name. Gives the paths that are left to search.
    fn add_library(&mut self, tests: LibraryTests) -> Vec<PathBuf> {
        self.found.errors.extend(tests.errors);
        self.found.skipped.extend(tests.warnings);

        for (root, sources) in &tests.by_problem {
            let count = self.found.problems.len();
            self.add_root(root, root, Route::direct(root));
            if let Some(problem) = self.found.problems.get_mut(count) {
                problem.requested = sources.iter().map(|path| named_solution(path)).collect();
                problem.is_from_checkout = true;
            }
        }
        tests.other_paths
    }

    fn add_folder(&mut self, folder: &Path, route: Route) {
        let errors_before = self.found.errors.len();
        let walk = Walk {
            known: self.known,
            sources: self.sources,
            embedded: &mut self.found.embedded,
            errors: &mut self.found.errors,
            seen: HashSet::new(),
        };
        let mut places = if !self.input_patterns.is_empty() && folder.is_dir() {
            vec![Place::Root(folder.into())]
        } else {
            walk.places(folder)
        };

        if places.iter().all(Place::is_left_out) && self.found.errors.len() == errors_before {
            let sources = own_tests::sources_in(folder, self.known.languages);
            match &sources[..] {
                _ if self.allows_no_tests => places = vec![Place::Root(folder.into())],
                [only] if self.sources == Sources::Paired => self.add_source(only),
                _ => return self.found.errors.push(no_tests(folder)),
            }
        }

        let is_alone = places.iter().filter(|place| !place.is_left_out()).count() == 1;
        let as_named = |path: &Path| match path.strip_prefix(folder) {
            Ok(inner) if !route.zips.is_empty() => route.named.join(inner),
            _ => path.into(),
        };
        for place in places {
            match place {
                Place::Root(root) if is_alone && !route.zips.is_empty() => {
                    self.add_root(&root, folder, route)
                }
                Place::Root(root) => {
                    let named = &as_named(&root);
                    self.add_root(&root, folder, Route { named, ..route })
                }
                Place::Zip(zip) => {
                    let named = &as_named(&zip);
                    self.add_path(&zip, Route { named, ..route })
                }
                Place::Pairs(pairs) => self.add_pairs(pairs),
                Place::LeftOut(path) => self.left_out.push(path),
            }
        }
    }

    /// Adds the problem in `root`, which the search of `top` found.
    fn add_root(&mut self, root: &Path, top: &Path, route: Route) {
        if !self.seen.insert(root.canonicalize().ok()) {
            return;
        }
        let zip = route.zips.last().copied();
        let embedded = &mut self.found.embedded;
        let mut problem = match load(root, zip, self.input_patterns, self.known, embedded) {
            Ok(problem) => problem,
            Err(error) => return self.found.errors.push(error),
        };

        let may_be_empty = (self.allows_no_tests && root == top)
            || problem.overlay.suite.is_some()
            || !problem.refusals.is_empty();
        if problem.tests.is_empty() && !may_be_empty {
            if root != top && formats::for_folder(root).may_lack_tests {
                self.found.skipped.push(no_tests(root));
            } else {
                self.found.errors.push(no_tests(root));
                // The files that are left over often show why.
                self.found.skipped.extend(problem.warnings);
            }
            return;
        }

        let source = self.lone_source(&problem, top);
        if source.is_some() && problem.spec.task.output_file().is_none() {
            own_tests::discard_own_outputs(&mut problem, source.as_slice(), self.known.languages);
        }
        if source.is_some() && !formats::is_package(root) {
            problem.spec.offered_files.get_or_insert_default();
        }
        self.found.problems.push(Package {
            location: route.named.into(),
            requested: source.iter().map(|path| named_solution(path)).collect(),
            ..problem
        });
    }
}

fn no_tests(folder: &Path) -> Diagnostic {
    Diagnostic::new(folder, "no tests found")
        .with_help("a test is a file such as 1.in with its answer in 1.out or 1.ans; --inputs GLOB names other inputs")
}
