//! Builds the trusted solutions and the suspects of `harden`, as far as its budget allows.

use crate::build::{BuildError, Programs};
use crate::execute::LocalExecutor;
use crate::harden::{Clock, Suspect, Trusted, mutants};
use crate::judge::Rerun;
use crate::model::{Diagnostic, Problem, Program, Solution, SuspectName};
use crate::text::{counted, has_extension, last_line};

/// The shares of the budget after which no further solution is built, and none is mutated if one
/// has been.
const BUILDING_ENDS: f64 = 0.45;
const MUTATING_ENDS: f64 = 0.2;

const MAX_MUTATED_SOLUTIONS: usize = 3;
/// The most mutants of a solution that starts at once, and of any other.
const MAX_MUTANTS: usize = 200;
const MAX_SLOW_MUTANTS: usize = 80;
/// With fewer suspects than this, a solution in Python is mutated too.
const FEW_SUSPECTS: usize = 100;

/// How soon a program is running. Each suspect is started once for each input.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Start {
    Instant,
    Python,
    Other,
}

pub struct Gathering<'a> {
    executor: &'a LocalExecutor<'a>,
    problem: &'a Problem,
    /// The trusted solutions that are yet to be built, with their names.
    waiting: Vec<(String, &'a Program)>,
    /// The program of each of `trusted`.
    sources: Vec<&'a Program>,
    pub trusted: Vec<Trusted>,
    pub suspects: Vec<Suspect>,
    /// How many suspects were not built, for lack of time or by no fault of their own.
    pub unbuilt_suspects: usize,
    pub notes: Vec<String>,
}

impl<'a> Gathering<'a> {
    /// Builds the problem's reference, or else the quickest of its trusted solutions that builds.
    pub fn with_reference(
        executor: &'a LocalExecutor<'a>,
        problem: &'a Problem,
    ) -> Result<Self, Diagnostic> {
        let mut waiting: Vec<_> = problem
            .trusted_solutions()
            .filter(|solution| Some(&solution.program) != problem.reference.as_ref())
            .map(|solution| (solution.name.clone(), &solution.program))
            .collect();
        waiting.sort_by_key(|(_, program)| start_of(program));
        waiting.splice(..0, problem.reference.iter().map(|it| (it.name(), it)));

        let mut gathering = Self {
            executor,
            problem,
            waiting,
            sources: Vec::new(),
            trusted: Vec::new(),
            suspects: Vec::new(),
            unbuilt_suspects: 0,
            notes: Vec::new(),
        };
        while gathering.trusted.is_empty() {
            let (name, program) = gathering.waiting.remove(0);
            let built = executor.builder.build_programs(program, problem);
            if let Err(why) = &built
                && (problem.reference.is_some() || gathering.waiting.is_empty())
            {
                return Err(Diagnostic::general(format!("cannot run {name}: {why}")));
            }
            gathering.add_trusted(name, program, Some(built));
        }
        Ok(gathering)
    }

    /// Adds all others, the most telling first. `handed_in` are a class's programs.
    pub fn add_all(&mut self, handed_in: Option<&[Solution]>, clock: &Clock) {
        clock.end_step_at(BUILDING_ENDS);
        if let Some(solutions) = handed_in {
            if solutions.is_empty() {
                self.notes.push("the submissions hold no program".into());
            }
            self.add_solutions(solutions.iter().collect(), clock);
        }

        let waiting = std::mem::take(&mut self.waiting);
        let programs: Vec<_> = waiting.iter().map(|(_, program)| *program).collect();
        for ((name, program), built) in waiting.into_iter().zip(self.build(&programs, clock)) {
            self.add_trusted(name, program, built);
        }
        self.add_mutants(clock);

        let trusted: Vec<_> = self.problem.trusted().collect();
        let is_suspect = |solution: &&Solution| !trusted.contains(&&solution.program);
        let others = self.problem.solutions.iter().chain(&self.problem.requested);
        self.add_solutions(others.filter(is_suspect).collect(), clock);
    }

    /// Each program, built. One whose turn comes too late gives nothing.
    fn build(
        &self,
        programs: &[&Program],
        clock: &Clock,
    ) -> Vec<Option<Result<Programs, BuildError>>> {
        let mut built = self.executor.map(programs, |_, program| {
            let build = || self.executor.builder.build_programs(program, self.problem);
            ((!clock.must_stop()).then(build), Rerun::Never)
        });
        built.resize_with(programs.len(), || None);
        built
    }

    fn add_trusted(
        &mut self,
        name: String,
        program: &'a Program,
        built: Option<Result<Programs, BuildError>>,
    ) {
        let programs = match built {
            Some(Ok(programs)) => programs,
            Some(Err(why)) => return self.note_unbuilt(&name, &why),
            None => {
                return self
                    .notes
                    .push(format!("{name} was left out for lack of time"));
            }
        };

        let is_same = |known: &Trusted| known.programs.solution.is_same_program(&programs.solution);
        if !self.trusted.iter().any(is_same) {
            self.sources.push(program);
            self.trusted.push(Trusted {
                name,
                programs,
                is_mutated: false,
            });
        }
    }

    fn note_unbuilt(&mut self, name: &str, why: &BuildError) {
        let why = last_line(why.reason().as_bytes());
        self.notes.push(format!("{name} cannot be run: {why}"));
    }

    fn add_solutions(&mut self, solutions: Vec<&Solution>, clock: &Clock) {
        let programs: Vec<_> = solutions.iter().map(|it| &it.program).collect();
        let mut rejected = 0;
        for (solution, built) in solutions.iter().zip(self.build(&programs, clock)) {
            let name = match &solution.contestant {
                Some(person) => SuspectName::Submission {
                    contestant: person.to_string(),
                    solution: solution.name.clone(),
                },
                None => SuspectName::Jury {
                    solution: solution.name.clone(),
                    must_fail: solution
                        .expectation
                        .as_ref()
                        .is_some_and(|it| it.demands_a_failure()),
                },
            };

            match built {
                Some(Ok(programs)) => self.suspects.push(Suspect::new(name, programs, None)),
                Some(Err(BuildError::Rejected(_))) => rejected += 1,
                // The jury's wrong solutions are often in languages that a host lacks.
                Some(Err(why @ BuildError::Unavailable(_))) if solution.contestant.is_none() => {
                    self.note_unbuilt(&name.to_string(), &why);
                }
                Some(Err(BuildError::Cancelled)) | None => self.unbuilt_suspects += 1,
                Some(Err(why)) => {
                    self.note_unbuilt(&name.to_string(), &why);
                    self.unbuilt_suspects += 1;
                }
            }
        }

        if rejected > 0 {
            let count = counted(rejected, "solution");
            self.notes.push(format!("{count} did not compile"));
        }
    }

    /// Mutates the trusted solutions that start at once, and others only for lack of those.
    fn add_mutants(&mut self, clock: &Clock) {
        let mut order: Vec<_> = (0..self.trusted.len()).collect();
        order.sort_by_key(|&index| start_of(self.sources[index]));

        let mut mutated = 0;
        let mut obstacles = Vec::new();
        for index in order {
            let start = start_of(self.sources[index]);
            let is_worthwhile = match start {
                Start::Instant => true,
                Start::Python => self.suspects.len() < FEW_SUSPECTS,
                Start::Other => false,
            };
            let has_enough = mutated == MAX_MUTATED_SOLUTIONS
                || (mutated > 0 && (!is_worthwhile || clock.used() > MUTATING_ENDS));
            if has_enough || clock.is_interrupted() {
                break;
            }

            let limit = if start == Start::Instant {
                MAX_MUTANTS
            } else {
                MAX_SLOW_MUTANTS
            };
            match mutants::build(
                self.executor.builder,
                self.problem,
                self.sources[index],
                limit,
                clock,
            ) {
                Ok(made) => {
                    mutated += usize::from(!made.built.is_empty());
                    self.add_mutants_of(index, made);
                    if clock.must_stop() {
                        break;
                    }
                }
                Err(why) => {
                    obstacles.push(format!(
                        "{} has no mutants: {why}",
                        self.trusted[index].name
                    ));
                }
            }
        }

        if mutated == 0 {
            self.notes.extend(obstacles);
        }
    }

    fn add_mutants_of(&mut self, original: usize, made: mutants::Mutants) {
        let trusted = &mut self.trusted[original];
        trusted.is_mutated = !made.built.is_empty();

        let mut note = format!(
            "{} gave {}",
            trusted.name,
            counted(made.built.len(), "mutant")
        );
        if made.unviable > 0 {
            note += &format!("; {} more did not compile", made.unviable);
        }
        if made.left_out > 0 {
            note += &format!("; {} less likely ones were left out", made.left_out);
        }
        if made.late > 0 {
            note += &format!("; {} were not built for lack of time", made.late);
        }
        self.notes.push(note);
        self.unbuilt_suspects += made.late;

        for built in made.built {
            let name = SuspectName::Mutant(built.mutant);
            self.suspects
                .push(Suspect::new(name, built.programs, Some(original)));
        }
    }
}

/// A guess from the file's name, which only decides the order of the trusted solutions.
fn start_of(program: &Program) -> Start {
    match program {
        Program::Source(source)
            if has_extension(&source.path, &["c", "cc", "cpp", "cxx", "c++"]) =>
        {
            Start::Instant
        }
        Program::Source(source) if has_extension(&source.path, &["py"]) => Start::Python,
        _ => Start::Other,
    }
}
