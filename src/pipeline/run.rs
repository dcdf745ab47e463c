//! `run`: load, prepare, plan, execute, compare.

use super::judging::{Judging, KnownResults};
use super::old_solutions::OldSolutions;
use super::prepare::{Prepared, Preparer, Purpose};
use super::problems::Required;
use super::recorder::Recorder;
use super::remeasuring::{Comparison, Side};
use super::report_files::ReportFiles;
use super::retrials::Retrial;
use super::run_inputs::{self, Inputs};
use super::session::{Session, Startup, cancel_on_signals};
use super::solutions::{self, RunSolutions};
use super::streams::Streams;
use super::{
    BaselineSource, RunConfig, Status, baseline, class, class_advice, class_trials, crash_lines,
    debugging, known_failures, local_macro, rerun_command, source_text, stale, unoptimized,
};
use crate::build::Builder;
use crate::class::{CountingRules, JudgedAttempt, Tally};
use crate::driver::hide_driver;
use crate::event::{Event, Observer};
use crate::execute::{Executor, LocalExecutor};
use crate::judge::fingerprint;
use crate::model::{
    ClassSummary, Diagnostic, Problem, Program, Ranking, Run, SolutionResult, Source, SourceFile,
};
use crate::package::Found;
use crate::plan::Entry;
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
    let required = required(config);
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
    } = run_inputs::read(config, &mut startup, observer)?;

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
    let default_ranking = Ranking::usual_for(&summaries);
    let standings = config.class.standings.unwrap_or(default_ranking);
    class::check_adjustments(&register, standings)?;
    let rules = CountingRules {
        attempt: config.attempt,
        ranking: standings,
    };
    let read_source =
        |source: &Source| source_text::read(&Program::Source(source.clone()), &session.languages);
    let mut tally = Tally::new(&works, &problems, summaries, rules, &read_source);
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

        // The recorder has these errors already.
        outer(Event::Errors(&class::apply_overrides(&recorder, &register)));
        let warnings = recorder.read(|run| class::doubtful_overrides(run, &register));
        observer(Event::Warnings(&warnings));
    }
    let will_be_compared = earlier.is_some() || !files.is_empty();
    context.complete(&all_problems, will_be_compared, observer);

    // Compare.
    if let Some(old) = &old_solutions {
        context.compare_with_revision(judging, old, &entries)?;
    } else if let Some(earlier) = earlier {
        let old = Side {
            executor: judging.executor,
            recorder: &Recorder::resume(earlier),
            entries: &[],
        };
        context.compare(judging, old, &entries);
    }
    Ok(Some(FinishedRun {
        run: recorder.finish(),
        files,
    }))
}

fn required<'a>(config: &'a RunConfig) -> Required<'a> {
    if config.records_streams() {
        Required::Tests
    } else if config.submissions.is_some() {
        Required::AnswersFor(&config.selection)
    } else {
        Required::AnswersInPackagesFor(&config.selection)
    }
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
        let mut crashes = Vec::new();
        judging.judge(entries, known, |entry, judged| {
            streams.add(entry, &judged, judging);
            if let Some(test) = judged.first_crash.map(|index| &judged.result.tests[index])
                && test
                    .detail
                    .as_ref()
                    .is_none_or(|detail| detail.crash.is_none())
                && crash_lines::is_worth_explaining(entry, crashes.len(), languages)
            {
                crashes.push(Retrial {
                    entry: *entry,
                    tests: vec![test.name.clone()],
                });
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
                let problem = entry.selection.summary(entry.problem);
                observer(Event::Judged(&problem, &result));
            }
        });
        observer(Event::JudgingEnded {
            is_complete: !judging.cancel.is_set(),
            isolation: judging.executor.isolation(),
        });
        streams.finish(observer);
        self.explain_failures(judging, entries, crashes);
    }

    /// Looks for the causes of failures, with other builds where that helps. No verdict changes.
    fn explain_failures<'e>(
        &self,
        judging: Judging,
        entries: &[Entry<'e>],
        mut crashes: Vec<Retrial<'e>>,
    ) {
        let observer = judging.observer;
        let languages = &self.session.languages;

        if self.config.is_debug && self.solutions.class.is_some() {
            let samples = self
                .recorder
                .read(|run| crash_lines::class_samples(entries, run, languages));
            crashes.extend(samples);
        }
        crash_lines::explain(judging, &crashes, languages);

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
        let class = self.solutions.class.as_ref();
        let rerun = rerun_command::words(entry, self.config, self.found, class, languages);
        result.rerun = shell_words::join(rerun);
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

    fn compare_with_revision(
        &self,
        judging: Judging,
        old: &OldSolutions,
        entries: &[Entry],
    ) -> Result<(), Diagnostic> {
        let sandboxes = old.sandboxes(&self.session.sandboxes);
        let builder = self.session.builder_in(&sandboxes);
        // A queue's workers see none of this host's files anyway.
        let old_executor = if self.config.uses_a_queue() {
            None
        } else {
            Some(executor(self.config, &builder, self.session.jobs)?)
        };
        let old_judging = Judging {
            executor: old_executor.as_deref().unwrap_or(judging.executor),
            ..judging
        };

        let old_entries = old.entries(&self.config.selection);
        let earlier = old.judge(old_judging, &old_entries, self.recorder.read(Run::clone));
        let old = Side {
            executor: old_judging.executor,
            recorder: &Recorder::resume(earlier),
            entries: &old_entries,
        };
        self.compare(judging, old, entries);
        Ok(())
    }

    fn compare(&self, judging: Judging, old: Side, entries: &[Entry]) {
        let comparison = Comparison {
            judging,
            old,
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
