//! `run`: load, prepare, plan, execute, compare.

use super::class_files::Register;
use super::file_list::{FileList, FileRole, Output, OutputKind};
use super::judging::{Judging, KnownResults, chosen};
use super::old_solutions::OldSolutions;
use super::prepare::{Prepared, Preparer, Purpose};
use super::problems::Required;
use super::recorder::Recorder;
use super::remeasuring::{Comparison, Side};
use super::report_files::ReportFiles;
use super::session::{Session, Startup, cancel_on_signals};
use super::solutions::{self, RunSolutions};
use super::streams::{self, Streams};
use super::{
    BaselineSource, RerunTarget, RunConfig, Status, baseline, class, class_advice, class_trials,
    crash_lines, debugging, known_failures, local_macro, source_text, stale, unconfirmed,
    unoptimized,
};
use crate::build::Builder;
use crate::class::{CountingRules, JudgedAttempt, Tally};
use crate::driver::hide_driver;
use crate::event::{Event, Observer};
use crate::execute::{Executor, LocalExecutor};
use crate::judge::fingerprint;
use crate::language::cargo_manifest;
use crate::launch::Authors;
use crate::model::{
    ClassSummary, Diagnostic, Problem, Program, Ranking, Run, SolutionResult, Source, SourceFile,
};
use crate::package::{self, Found, Known};
use crate::plan::Entry;
use crate::report::OutputFolder;
use crate::sandbox::Cancel;

/// What a round of `--watch` adds to a run.
pub struct Round<'a> {
    pub cancel: Cancel,
    /// Called when the entries are known, before they are judged.
    pub preview: &'a dyn Fn(Judging, &[Entry]),
}

/// A run that is over, and the files that it is to be saved in.
pub struct FinishedRun {
    pub run: Run,
    files: ReportFiles,
}

/// All that is settled before a program runs.
struct Inputs {
    solutions: RunSolutions,
    register: Register,
    earlier: Option<Run>,
    files: ReportFiles,
    /// The folder of `--keep`.
    kept: Option<OutputFolder>,
}

pub fn run(config: &RunConfig, observer: Observer) -> Result<Status, Diagnostic> {
    let finished = judge(config, None, observer)?;
    Ok(finished.map_or(Status::CouldNotJudge, |finished| {
        finished.conclude(observer)
    }))
}

/// The steps of a run. Gives nothing if there is no problem to judge.
pub fn judge(
    config: &RunConfig,
    round: Option<Round>,
    outer: Observer,
) -> Result<Option<FinishedRun>, Diagnostic> {
    let recorder = Recorder::new();
    recorder.set_shows_times(config.reports.shows_times);
    let observer: Observer = &|event| {
        recorder.record(event);
        outer(event);
    };
    let (cancel, preview) = round.map(|round| (round.cancel, round.preview)).unzip();

    // Load.
    let required = if config.records_streams() {
        Required::Tests
    } else if config.submissions.is_some() {
        Required::AnswersFor(&config.selection)
    } else {
        Required::AnswersInPackagesFor(&config.selection)
    };
    let startup = Startup::with_problems(&config.host, &config.problems, required, observer)?;
    let Some(mut startup) = startup else {
        return Ok(None);
    };
    let Inputs {
        solutions,
        register,
        earlier,
        files,
        kept,
    } = read_inputs(config, &mut startup, observer)?;

    // Prepare.
    let (session, mut found) =
        startup.open_with_cancel(cancel.map_or_else(cancel_on_signals, Ok)?)?;
    let builder = session.builder();
    let todays_executor = executor(config, &builder, session.jobs)?;
    let judging = Judging {
        executor: &*todays_executor,
        cancel: &session.cancel,
        observer,
    };
    let local = LocalExecutor::new(&builder, session.jobs);
    let preparer = Preparer {
        local: &local,
        judging,
        judges_elsewhere: config.uses_a_queue(),
        languages: &session.languages,
    };
    let (prepared, known) =
        prepare_problems(preparer, Purpose::Run(config, &solutions), &mut found)?;
    let all_problems: Vec<_> = prepared.iter().collect();

    // Plan.
    let mut problems = all_problems.clone();
    problems.retain(|problem| config.selection.touches(problem));
    let by_problem: Vec<_> = problems
        .iter()
        .map(|problem| solutions.for_problem(problem))
        .collect();
    let mut works = Vec::new();
    if let Some(class) = &solutions.class {
        let trials = class_trials::try_samples(judging, class, &problems);
        works = crate::class::plan(class, &problems, &trials, &session.languages);
    }
    let entries = solutions::entries(&problems, &by_problem, &works, &config.selection);
    let old_solutions = match &config.baseline {
        Some(BaselineSource::Revision(name)) => Some(OldSolutions::check_out(
            name,
            &problems,
            &by_problem,
            &session.languages,
        )?),
        Some(BaselineSource::SavedRun(_)) | None => None,
    };

    let summaries: Vec<_> = problems
        .iter()
        .map(|problem| config.selection.summary(problem))
        .collect();
    let default_ranking = if summaries.iter().all(|problem| problem.pass_fail) {
        Ranking::Icpc
    } else {
        Ranking::Points
    };
    let standings = config.class.standings.unwrap_or(default_ranking);
    class::check_adjustments(&register, standings)?;
    let rules = CountingRules {
        attempt: config.attempt,
        ranking: standings,
    };
    let mut tally = Tally::new(&works, &problems, summaries, rules);
    let summary = |problem: &&Problem| config.selection.summary(problem);
    recorder.set_problems(all_problems.iter().map(summary).collect());

    let streams = Streams::new(config, kept, &entries)?;
    if let Some(preview) = preview {
        preview(judging, &entries);
    }

    // Execute.
    let context = Context {
        config,
        session: &session,
        found: &found,
        solutions: &solutions,
        recorder: &recorder,
    };
    context.execute(judging, &entries, &known, &mut tally, streams);
    if let Some(handed_in) = &solutions.class {
        recorder.set_class(ClassSummary {
            standings,
            ..handed_in.summary
        });
        let names: Vec<_> = problems
            .iter()
            .map(|problem| problem.name.as_str())
            .collect();
        class::add_unjudged(&recorder, tally.unjudged(), &register, &names);

        let mut errors = class::apply_overrides(&recorder, &register);
        errors.splice(..0, recorder.read(unconfirmed::errors));
        recorder.set_unjudged_errors(&errors);
        outer(Event::Errors(&errors));
        observer(Event::Warnings(
            &recorder.read(|run| class::doubtful_overrides(run, &register)),
        ));
    }
    let will_be_compared = earlier.is_some() || !files.is_empty();
    context.complete(&all_problems, will_be_compared, observer);

    // Compare.
    if let Some(old) = &old_solutions {
        let old_entries = old.entries(&config.selection);
        let sandboxes = old.sandboxes(&session.sandboxes);
        let builder = session.builder_in(&sandboxes);
        // A queue's workers see none of this host's files anyway.
        let old_executor = if config.uses_a_queue() {
            None
        } else {
            Some(executor(config, &builder, session.jobs)?)
        };
        let old_judging = Judging {
            executor: old_executor.as_deref().unwrap_or(judging.executor),
            ..judging
        };
        let earlier = old.judge(old_judging, &old_entries, recorder.read(Run::clone));
        context.compare([old_judging, judging], earlier, &old_entries, &entries);
    } else if let Some(earlier) = earlier {
        context.compare([judging; 2], earlier, &[], &entries);
    }
    Ok(Some(FinishedRun {
        run: recorder.finish(),
        files,
    }))
}

/// Reads and checks all else that the user named, so that a mistake shows before the long work.
fn read_inputs(
    config: &RunConfig,
    startup: &mut Startup,
    observer: Observer,
) -> Result<Inputs, Diagnostic> {
    if config.reports.feedback.is_some() && config.submissions.is_none() {
        return Err(Diagnostic::general("--feedback needs contestants")
            .with_help("name their work with --submissions"));
    }

    let earlier = match &config.baseline {
        Some(BaselineSource::SavedRun(path)) => Some(baseline::load(path)?),
        Some(BaselineSource::Revision(_)) if config.submissions.is_some() => {
            return Err(
                Diagnostic::general("a class cannot be compared with a git revision")
                    .with_help("save a run with -r FILE.json, and name that with --baseline"),
            );
        }
        Some(BaselineSource::Revision(_)) | None => None,
    };
    let named = solutions::named(&config.solutions, &mut startup.found)?;
    let known = Known {
        builtins: &[],
        languages: &startup.languages,
    };
    observer(Event::Warnings(&solutions::on_others_tests(
        &named,
        &startup.found,
        known,
    )));

    let problems = chosen(&startup.found.problems, &config.selection)?;
    if let Some(path) = &config.submissions {
        class::check_origins(&problems, path)?;
        class::check_juries(&problems)?;
    }
    let lacks_problems = !startup.found.errors().is_empty();
    let read = |path| {
        class::read(
            path,
            &config.class,
            &problems,
            lacks_problems,
            &startup.languages,
            observer,
        )
    };
    let (class, register) = config.submissions.as_deref().map(read).transpose()?.unzip();
    let mut register = register.unwrap_or_default();
    let solutions = RunSolutions { named, class };
    if solutions.are_the_problems_own() {
        observer(Event::Warnings(&solutions::idle_problems(&problems)?));
    }

    let people = solutions
        .class
        .iter()
        .flat_map(|class| &class.contestants)
        .map(|contestant| &contestant.person);
    let mut files = ReportFiles::new(
        &config.reports,
        register.gradebook.take(),
        people.chain(&register.absent),
    )?;
    if let Some(set) = package::set_folder(&startup.found.problems[0].root) {
        files.default_to_latest(&set.join("reports"), observer);
    }

    list_files(config, &solutions, &files, &mut startup.files);
    startup.files.check(&startup.found.problems)?;
    files.check_places()?;
    let kept = config
        .keep_in
        .as_deref()
        .map(streams::open_folder)
        .transpose()?;

    if solutions.class.is_some() {
        startup.authors = Authors::Contestants;
    }
    Ok(Inputs {
        solutions,
        register,
        earlier,
        files,
        kept,
    })
}

/// Takes the problems out of `found`, prepares them, and reports what that finds. Also gives the
/// results that are known already.
fn prepare_problems(
    preparer: Preparer,
    purpose: Purpose,
    found: &mut Found,
) -> Result<(Vec<Problem>, KnownResults), Diagnostic> {
    let observer = preparer.judging.observer;
    let mut problems = Vec::new();
    let mut known = KnownResults::new();
    let mut is_widened = false;
    for package in std::mem::take(&mut found.problems) {
        let Prepared { problem, findings } = preparer.prepare(package, purpose)?;
        observer(Event::Errors(&relocated(found, &findings.unmade.errors())));
        observer(Event::Errors(findings.limit_error.as_slice()));

        problems.push(problem);
        known.extend(findings.known);
        is_widened |= findings.is_widened;
    }

    if is_widened {
        observer(Event::Warnings(&[debugging::widened_limits_warning()]));
    }
    Ok((problems, known))
}

fn relocated(found: &Found, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
    diagnostics
        .iter()
        .map(|diagnostic| found.relocated(diagnostic))
        .collect()
}

/// Adds all that a run reads and writes, besides its problems.
fn list_files(
    config: &RunConfig,
    solutions: &RunSolutions,
    reports: &ReportFiles,
    list: &mut FileList,
) {
    list.add_programs(&config.solutions);
    if let Some(BaselineSource::SavedRun(path)) = &config.baseline {
        list.add_inputs(FileRole::Baseline, [path]);
    }
    list.add_inputs(FileRole::Submissions, &config.submissions);
    list.add_inputs(
        FileRole::Private,
        solutions.class.iter().map(|class| class.staging_folder()),
    );
    list.add_inputs(FileRole::Roster, &config.class.roster);
    list.add_inputs(FileRole::Overrides, &config.class.overrides);

    reports.add_to(list);
    if let Some(folder) = &config.keep_in {
        list.add_output(Output {
            role: FileRole::KeptOutputs,
            path: folder.clone(),
            kind: OutputKind::Folder,
        });
    }
}

fn executor<'a>(
    config: &RunConfig,
    builder: &'a Builder,
    jobs: usize,
) -> Result<Box<dyn Executor + 'a>, Diagnostic> {
    #[cfg(feature = "queue")]
    if let Some(address) = &config.queue {
        let insists_on_namespaces =
            config.host.isolation == Some(crate::model::Isolation::Namespaces);
        return Ok(Box::new(crate::remote::Coordinator::connect(
            address,
            builder,
            insists_on_namespaces,
        )?));
    }

    let mut local = LocalExecutor::new(builder, jobs);
    if config.records_streams() {
        local = local.recording_streams();
    }
    if config.reuses_results {
        local = local.reusing_results();
    }
    Ok(Box::new(local))
}

/// What the later steps of a run share.
struct Context<'a> {
    config: &'a RunConfig<'a>,
    session: &'a Session,
    /// It knows the zips that the problems came from. The problems have been taken out of it.
    found: &'a Found,
    solutions: &'a RunSolutions,
    recorder: &'a Recorder,
}

impl Context<'_> {
    fn execute(
        &self,
        judging: Judging,
        entries: &[Entry],
        known: &KnownResults,
        tally: &mut Tally,
        mut streams: Streams,
    ) {
        let observer = judging.observer;
        let solutions: Vec<_> = entries.iter().map(|entry| entry.solution).collect();
        observer(Event::Planned(&solutions));

        let languages = &self.session.languages;
        let mut suspects = Vec::new();
        judging.judge(entries, known, |entry, judged| {
            streams.add(entry, &judged, judging);
            if let Some(test) = judged.first_crash.map(|index| &judged.result.tests[index])
                && test
                    .detail
                    .as_ref()
                    .is_none_or(|detail| detail.crash.is_none())
                && crash_lines::is_worth_explaining(entry, suspects.len(), languages)
            {
                suspects.push((*entry, vec![test.name.clone()]));
            }

            let result = self.for_the_report(entry, judged.result);
            let counted = match entry.solution.attempt {
                Some(id) => tally.add(
                    id,
                    JudgedAttempt {
                        result,
                        build_causes: judged.build_causes,
                    },
                ),
                None => Some(result),
            };
            if let Some(result) = counted {
                observer(Event::Judged(entry.problem, &result));
            }
        });
        observer(Event::JudgingEnded {
            is_complete: !judging.cancel.is_set(),
            isolation: judging.executor.isolation(),
        });
        streams.finish(observer);

        if self.config.is_debug && self.solutions.class.is_some() {
            suspects.extend(
                self.recorder
                    .read(|run| crash_lines::class_samples(entries, run, languages)),
            );
        }
        crash_lines::explain(judging, &suspects, languages);
        if self.config.is_debug && self.solutions.class.is_none() {
            observer(Event::Warnings(&debugging::unchanged_programs(
                entries, languages,
            )));
            let suspects = self
                .recorder
                .read(|run| local_macro::suspects(entries, run, languages));
            local_macro::warn(judging, &suspects);
        }

        observer(Event::Warnings(&self.recorder.read(class_advice::warnings)));
        let optimized = self
            .recorder
            .read(|run| unoptimized::suspects(entries, run, languages));
        unoptimized::advise(judging, &optimized);
    }

    /// Adds the source and the command to judge it again, and takes out what shows the driver.
    fn for_the_report(&self, entry: &Entry, mut result: SolutionResult) -> SolutionResult {
        let languages = &self.session.languages;
        let overlay = &entry.problem.overlay;
        result.rerun = shell_words::join(self.rerun_command(entry));
        result.source = source_text::read(&entry.solution.program, languages);

        let is_python = |file: &SourceFile| {
            languages
                .with_id("pypy")
                .is_some_and(|pypy| pypy.is_source(file.name.as_ref()))
        };
        result.prefers_pypy = overlay.prefers_pypy && result.source.first().is_some_and(is_python);

        if let Some(driver) = &overlay.driver
            && result.contestant.is_some()
        {
            hide_driver(&mut result, driver, languages);
        }
        result
    }

    fn rerun_command(&self, entry: &Entry) -> Vec<String> {
        let Entry {
            problem, solution, ..
        } = entry;
        // A source file stands for its tests.
        let requested = problem
            .requested
            .iter()
            .find(|own| own.program == solution.program)
            .or(problem.requested.first());
        let place = match requested.map(|own| &own.program) {
            Some(Program::Source(source)) if !problem.is_from_checkout => &source.path,
            _ => &problem.location,
        };

        let mut paths = vec![place.as_path()];
        paths.extend(problem.given_inputs.iter().map(|input| input.as_path()));

        let command = |target| (self.config.rerun_command)(&paths, target);
        let with_path = |path| {
            (self.config.rerun_command)(
                &paths,
                RerunTarget::Program(&Program::Source(Source::new(path))),
            )
        };

        let Program::Source(source) = &solution.program else {
            return command(RerunTarget::Program(&solution.program));
        };
        let (Some(class), Some(_)) = (&self.solutions.class, &solution.contestant) else {
            return with_path(self.found.as_named(&source.path));
        };
        match class.file_of(source, &self.session.languages) {
            // `-s` would build this file with Cargo, which `--submissions` does not.
            Some(path) if cargo_manifest(&Source::named(&path)).is_none() => with_path(path),
            _ => command(RerunTarget::Submissions(&class.path)),
        }
    }

    /// `old_entries` are those of the `earlier` run that can be run again.
    fn compare(
        &self,
        [old_judging, judging]: [Judging; 2],
        earlier: Run,
        old_entries: &[Entry],
        entries: &[Entry],
    ) {
        let comparison = Comparison {
            judging,
            old: Side {
                executor: old_judging.executor,
                recorder: &Recorder::resume(earlier),
                entries: old_entries,
            },
            new: Side {
                executor: judging.executor,
                recorder: self.recorder,
                entries,
            },
            thresholds: self.config.thresholds,
            judges_elsewhere: self.config.uses_a_queue(),
        };
        baseline::report(&comparison.settle(), self.recorder, judging.observer);
    }

    /// Adds what only the whole run shows. Fingerprints are costly, and only of use if it
    /// `will_be_compared`.
    fn complete(&self, problems: &[&Problem], will_be_compared: bool, observer: Observer) {
        let stale = self.recorder.read(|run| stale::warnings(run, problems));
        observer(Event::Warnings(&relocated(self.found, &stale)));
        observer(Event::Warnings(
            &self.recorder.read(known_failures::warnings),
        ));
        if !will_be_compared || self.session.cancel.is_set() {
            return;
        }

        for (index, problem) in problems.iter().enumerate() {
            let tests = problem
                .tests
                .iter()
                .filter(|test| self.config.selection.includes(&test.name));
            let hashes = tests.filter_map(|test| {
                Some((test.name.clone(), fingerprint(&self.session.cache, test)?))
            });
            self.recorder.set_fingerprints(index, hashes.collect());
        }
    }
}

impl FinishedRun {
    /// Shows and saves the run.
    pub fn conclude(&self, observer: Observer) -> Status {
        let run = &self.run;
        observer(Event::Concluded(run));
        self.files.save(run, observer);
        if run.could_not_judge() {
            Status::CouldNotJudge
        } else if run.unexpected().next().is_some() || run.has_regressed() {
            Status::ExpectationFailed
        } else {
            Status::Success
        }
    }
}
