//! Reads the programs of a class for `similar`, and names the files that are in none.
//!
//! No sample may run to choose among an attempt's programs, so each likely one is compared.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use bstr::ByteSlice;

use crate::class::submissions::{Class, may_be_work};
use crate::language::own_files::{self, OwnFiles};
use crate::language::{Languages, ProjectError};
use crate::model::{
    Attempt, Candidate, Contestant, Diagnostic, HandedIn, Likelihood, MIB, Nature, ProgramFile,
    Source, Uncompared,
};
use crate::similar::Program;
use crate::syntax::Family;
use crate::text::counted;

/// The most code in a program that is compared.
const MAX_CODE_BYTES: u64 = MIB;

pub struct Works {
    /// By problem.
    pub programs: Vec<Vec<Program>>,
    pub uncompared: Vec<Uncompared>,
    pub warnings: Vec<Diagnostic>,
}

/// Reads one contestant's work.
struct Reader<'a> {
    contestant: &'a Contestant,
    /// Their place in the class.
    index: usize,
    languages: &'a Languages,
    /// The files that are compared, or named as not compared.
    settled: HashSet<PathBuf>,
    uncompared: Vec<Uncompared>,
}

struct Code {
    family: Family,
    files: Vec<ProgramFile>,
    paths: Vec<PathBuf>,
}

/// With `is_assumed`, the one problem only stands for all work, so every program is for it.
pub fn read_works(
    class: &Class,
    problems: usize,
    is_assumed: bool,
    languages: &Languages,
) -> Works {
    let ownerless = class.ownerless.iter().filter(|file| may_be_work(file));
    let mut works = Works {
        programs: (0..problems).map(|_| Vec::new()).collect(),
        uncompared: ownerless.map(left_over).collect(),
        warnings: Vec::new(),
    };

    let mut with_several = 0;
    for (index, contestant) in class.contestants.iter().enumerate() {
        let mut reader = Reader {
            contestant,
            index,
            languages,
            settled: HashSet::new(),
            uncompared: Vec::new(),
        };
        for (problem, programs) in works.programs.iter_mut().enumerate() {
            let mut own = reader.attempts_at(problem);
            if is_assumed {
                own.extend(reader.further_programs());
                with_several += usize::from(own.len() > contestant.attempts[problem].len().max(1));
            }
            programs.extend(own);
        }
        works.uncompared.extend(reader.finish());
    }

    if class.summary.has_groups {
        for programs in &mut works.programs {
            join_groups(programs);
        }
    }
    if 2 * with_several > class.contestants.len() {
        let message = format!(
            "has {} with several programs, and one author's programs are not compared with each other",
            counted(with_several, "author")
        );
        let help =
            "if the work is for several problems, or is sorted by problem, name the problems";
        works
            .warnings
            .push(Diagnostic::new(&class.path, message).with_help(help));
    }
    works
}

impl Reader<'_> {
    fn attempts_at(&mut self, problem: usize) -> Vec<Program> {
        let all = &self.contestant.attempts;
        let is_tied_elsewhere = |candidate: &Candidate| {
            let mut others = all.iter().flatten().flat_map(|attempt| &attempt.candidates);
            others.any(|other| !other.needs_sample && other.source.path == candidate.source.path)
        };

        let mut programs = Vec::new();
        for candidate in all[problem].iter().flat_map(likely_programs) {
            if !candidate.needs_sample || !is_tied_elsewhere(candidate) {
                programs.extend(self.read(&candidate.name, &candidate.source));
            }
        }
        programs
    }

    /// The programs that are in no attempt, each file by itself.
    fn further_programs(&mut self) -> Vec<Program> {
        let mut programs = Vec::new();
        for file in &self.contestant.files {
            if file.nature == Nature::Program && !self.settled.contains(&file.path) {
                let source = Source {
                    boundary: file.path.parent().map(PathBuf::from),
                    ..Source::new(&file.path)
                };
                programs.extend(self.read(&file.name, &source));
            }
        }
        programs
    }

    fn read(&mut self, name: &str, source: &Source) -> Option<Program> {
        self.settled.insert(source.path.clone());
        match read_code(source, self.languages) {
            Ok(code) => {
                self.settled.extend(code.paths);
                Some(Program {
                    contestant: self.contestant.person.to_string(),
                    people: vec![self.index],
                    name: name.into(),
                    path: source.path.clone(),
                    family: code.family,
                    files: code.files,
                })
            }
            Err(error) => {
                self.uncompared.push(Uncompared {
                    file: name.into(),
                    reason: error.to_string(),
                });
                None
            }
        }
    }

    /// The files that may be work and are not compared. Without any program, that is all of them.
    fn finish(mut self) -> Vec<Uncompared> {
        for file in &self.contestant.files {
            let may_be_code = match file.nature {
                Nature::Program | Nature::Module | Nature::UnitTest | Nature::Unusable(_) => true,
                Nature::Accessory if self.languages.is_code(&file.path) => true,
                Nature::Boilerplate | Nature::System | Nature::OtherProblem => false,
                _ => self.settled.is_empty(),
            };
            if may_be_code && !self.settled.contains(&file.path) {
                self.uncompared.push(left_over(file));
            }
        }
        self.uncompared
    }
}

/// Those that are tied to the problem if any are, without drafts and helpers if others remain.
fn likely_programs(attempt: &Attempt) -> Vec<&Candidate> {
    let doubt = |it: &Candidate| (it.needs_sample, it.likelihood.max(Likelihood::Plain));
    let least = attempt.candidates.iter().map(doubt).min();
    let candidates = attempt.candidates.iter();
    candidates.filter(|it| Some(doubt(it)) == least).collect()
}

fn left_over(file: &HandedIn) -> Uncompared {
    let reason = match &file.nature {
        Nature::Program | Nature::Module => "it is in no likely program for a problem".into(),
        nature => format!("it {nature}"),
    };
    Uncompared {
        file: file.name.clone(),
        reason,
    }
}

fn read_code(source: &Source, table: &Languages) -> Result<Code, ProjectError> {
    // A problem's demands and the program's data do not matter here.
    let source = &Source {
        overlay: Box::default(),
        data: None,
        ..source.clone()
    };
    let paths = own_files::list(source, table, &|_| false)?;
    let languages = own_files::languages_of(source, &paths, table)?;
    let own = OwnFiles::read(source, paths, languages, &|_| false)?;

    let mut files = Vec::new();
    for (name, content) in &own.files {
        if own.sources.contains(name) || table.is_code(name) {
            files.push(ProgramFile {
                name: name.display().to_string(),
                text: content.to_str_lossy().into_owned(),
            });
        }
    }

    if files.iter().any(|file| file.text.contains('\0')) {
        return Err(ProjectError::Unusable("it is not text".into()));
    }
    if files.iter().map(|file| file.text.len() as u64).sum::<u64>() > MAX_CODE_BYTES {
        let why = format!("it has more than {} MiB of code", MAX_CODE_BYTES / MIB);
        return Err(ProjectError::Unusable(why));
    }
    Ok(Code {
        family: own.languages[0].family,
        files,
        paths: own.paths.into_values().collect(),
    })
}

/// Makes one program of those that are the same files of several people.
fn join_groups(programs: &mut Vec<Program>) {
    let mut places = HashMap::new();
    for program in std::mem::take(programs) {
        let place = *places.entry(program.path.clone()).or_insert(programs.len());
        match programs.get_mut(place) {
            None => programs.push(program),
            Some(first) if first.people.contains(&program.people[0]) => {}
            Some(first) => first.people.extend(program.people),
        }
    }
}
