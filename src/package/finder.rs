//! From the paths on a command line to problems.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::accounting::{named_together, programs_of, test_files_of};
use super::discover::{Place, Sources, Walk};
use super::library_tests::LibraryTests;
use super::own_tests::{GivenInputs, Pairs};
use super::{
    Archive, Found, Known, built_in, formats, load, named_solution, own_tests, real, tell_apart,
};
use crate::language::{Languages, Shebang, is_binary};
use crate::model::{Diagnostic, Package, STDIN};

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

/// Whether a path is a program in one file, and so stands for that program's own tests.
pub fn is_source_file(path: &Path, languages: &Languages) -> bool {
    path.is_file()
        && (!languages.for_file(path).is_empty()
            || is_binary(path)
            || Shebang::read(path).is_some())
}

/// The problems in these folders and zips, or of these source files.
pub fn find(paths: &[PathBuf], known: Known, search: Search) -> Found {
    let (paths, given) = &take_out_inputs(paths, known.languages, search);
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

/// Where sources are named with other files, as in `b.cpp my.in`, those files are their inputs.
fn take_out_inputs<'a>(
    paths: &[PathBuf],
    languages: &Languages,
    search: Search<'a>,
) -> (Vec<PathBuf>, GivenInputs<'a>) {
    let is_source = |path: &PathBuf| is_source_file(path, languages);
    let is_input = |path: &PathBuf| {
        let is_piped = path == STDIN && search.piped_input.is_some();
        is_piped || (path.is_file() && !is_source(path) && !Archive::is_zip(path))
    };
    let (mut inputs, others): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(is_input);

    let are_sources = others.iter().all(|path| is_source(path) || !path.exists());
    if !are_sources || !others.iter().any(is_source) || !search.input_patterns.is_empty() {
        return (paths.into(), GivenInputs::default());
    }

    let mut seen = HashSet::new();
    inputs.retain(|path| seen.insert(path.clone()));
    let given = GivenInputs {
        paths: inputs,
        piped: search.piped_input,
    };
    (others, given)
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
                self.add_path(
                    path,
                    Route {
                        named: path,
                        zips: &[],
                    },
                );
            }
        }

        let mut found = self.found;
        if found.problems.is_empty() {
            found.errors.append(&mut found.skipped);
        } else {
            let warning = warning_of_unused(self.left_out, &found.problems);
            found.skipped.extend(warning);
        }
        take_out_the_refused(&mut found);
        for problem in &mut found.problems {
            for solution in problem.requested.clone() {
                own_tests::offer_files(problem, &solution.program, self.known.languages);
            }
        }

        let places: Vec<_> = found
            .problems
            .iter()
            .map(|problem| place_of(problem, &found))
            .collect();
        let mut names: Vec<_> = found
            .problems
            .iter_mut()
            .map(|problem| &mut problem.name)
            .collect();
        tell_apart(&mut names, &places);
        refuse_namesakes(&mut found);
        found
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
                let route = Route {
                    named: name,
                    zips: &[],
                };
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
            self.add_root(
                root,
                root,
                Route {
                    named: root,
                    zips: &[],
                },
            );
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
            own_tests::disown_outputs(&mut problem, source.as_slice(), self.known.languages);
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

    fn add_pairs(&mut self, pairs: Pairs) {
        for pair in pairs.paired {
            self.request(pair.problem, &pair.source);
        }
        for source in pairs.unpaired {
            let message = "has no tests of its own, so it is not judged";
            self.found.skipped.push(Diagnostic::new(&source, message));
        }
        self.found.errors.extend(pairs.errors);
    }

    /// The only source in a problem's folder that is not one of the problem's own programs. `top`
    /// is the folder searched.
    fn lone_source(&self, problem: &Package, top: &Path) -> Option<PathBuf> {
        if self.sources != Sources::Paired || problem.is_from_contest {
            return None;
        }

        let own: Vec<_> = programs_of(problem)
            .into_iter()
            .map(|path| real(path))
            .collect();
        let is_tests_of_top = problem.root == top.join("t");
        let folder = if is_tests_of_top { top } else { &problem.root };
        let mut sources = own_tests::sources_in(folder, self.known.languages);
        let of_tests: HashSet<_> = test_files_of(problem).into_iter().collect();
        sources.retain(|source| !own.contains(&real(source)) && !of_tests.contains(source));
        if sources.len() == 1 {
            sources.pop()
        } else {
            None
        }
    }

    /// The problem that a source stands for, with the inputs that are named for it.
    fn problem_of(&mut self, source: &Path) -> Result<Package, Diagnostic> {
        let embedded = &mut self.found.embedded;
        let mut problem = match own_tests::read(source, self.known, embedded)? {
            Some(own) => own,
            None => own_tests::read_around(source, self.known, embedded)?,
        };

        if !self.given.paths.is_empty() {
            self.given
                .replace_tests(&mut problem, source, self.known.languages, embedded)?;
        }
        Ok(problem)
    }

    fn add_source(&mut self, source: &Path) {
        match self.problem_of(source) {
            Ok(problem)
                if problem.tests.is_empty()
                    && problem.overlay.suite.is_none()
                    && problem.unmet.is_none()
                    && problem.refusals.is_empty()
                    && !self.allows_no_tests =>
            {
                let stem = source.file_stem().unwrap_or_default().display();
                let help = format!(
                    "put an input in {stem}_1.in and its answer in {stem}_1.out, or name the \
                     tests: `accolade run TESTS -s {}`",
                    source.display()
                );
                self.found
                    .errors
                    .push(Diagnostic::new(source, "has no tests").with_help(help));
            }
            Ok(problem) => self.request(problem, source),
            Err(error) => self.found.errors.push(error),
        }
    }

    /// Adds a problem with the source that is to be judged on it. Sources with the same tests share
    /// one problem.
    fn request(&mut self, mut problem: Package, source: &Path) {
        let solution = named_solution(source);
        let origins = |problem: &Package| -> Vec<_> {
            problem
                .tests
                .iter()
                .map(|test| test.embedded_in.clone().unwrap_or(test.input.clone()))
                .collect()
        };

        let problems = &mut self.found.problems;
        if let Some(same) = problems
            .iter_mut()
            .find(|other| other.root == problem.root && other.name == problem.name)
        {
            let is_requested = same
                .requested
                .iter()
                .any(|other| other.program == solution.program);
            if is_requested {
                return;
            }
            if origins(same) == origins(&problem) {
                same.requested.push(solution);
                return;
            }
            problem.name.clone_from(&solution.name);
        }

        self.found.problems.push(Package {
            location: problem.root.clone(),
            requested: vec![solution],
            ..problem
        });
    }
}

/// One warning for those of the paths that no problem has a file in.
fn warning_of_unused(mut paths: Vec<PathBuf>, problems: &[Package]) -> Option<Diagnostic> {
    if paths.is_empty() {
        return None;
    }

    let mut used = HashSet::new();
    for problem in problems {
        let files = [test_files_of(problem), programs_of(problem)].concat();
        for real in files.iter().flat_map(|path| path.canonicalize()) {
            used.extend(real.ancestors().map(PathBuf::from));
        }
    }

    paths.retain(|path| !path.canonicalize().is_ok_and(|real| used.contains(&real)));
    if paths.is_empty() {
        return None;
    }
    let warning = named_together(paths, "is part of no problem, so it is left out");
    Some(warning.with_help("name it by itself to judge it, or to see what it lacks"))
}

/// Turns the refusals of each problem that has any into errors.
fn take_out_the_refused(found: &mut Found) {
    let is_refused = |problem: &mut Package| !problem.refusals.is_empty();
    for problem in found.problems.extract_if(.., is_refused) {
        found.errors.extend(problem.refusals);
        found.skipped.extend(problem.warnings);
    }
}

/// A path that ends in a problem's name, and that is the same in every run.
fn place_of(problem: &Package, found: &Found) -> PathBuf {
    let folder = real(&found.as_named(&problem.root));
    let is_named_after_folder = real(&problem.root).ends_with(&problem.name);
    if is_named_after_folder {
        folder.with_file_name(&problem.name)
    } else {
        folder.join(&problem.name)
    }
}

/// Turns each problem that still has another's name into an error, as results are matched by that
/// name.
fn refuse_namesakes(found: &mut Found) {
    let mut names = HashSet::new();
    for problem in found
        .problems
        .extract_if(.., |problem| !names.insert(problem.name.clone()))
    {
        let error = Diagnostic::new(
            &problem.location,
            format!("has the name {}, as another problem does", problem.name),
        );
        found
            .errors
            .push(error.with_help("rename one of them, or judge each by itself"));
    }
}

fn no_tests(folder: &Path) -> Diagnostic {
    Diagnostic::new(folder, "no tests found")
        .with_help("a test is a file such as 1.in with its answer in 1.out or 1.ans; --inputs GLOB names other inputs")
}
