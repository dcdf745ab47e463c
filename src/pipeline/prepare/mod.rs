//! The one step that turns a [`Package`] into a [`Problem`].

pub mod controls;
pub mod making;
mod time_limit;

use self::controls::ControlFault;
use self::making::Unmade;
use super::RunConfig;
use super::judging::{Judging, KnownResults};
use super::session::Session;
use super::solutions::RunSolutions;
use super::{debugging, unanswered};
use crate::event::Observer;
use crate::execute::LocalExecutor;
use crate::language::Languages;
use crate::model::{Diagnostic, Limits, Package, Problem, Program, Protocol};
use crate::package::offer_files;
use crate::plan::Selection;

/// The command that a problem is prepared for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Run(&'a RunConfig<'a>, &'a RunSolutions),
    Verify(&'a Selection),
    /// With the validator that the user names in place of the problem's.
    Stress(Option<&'a Program>),
    Harden,
    Export,
    Bless,
}

/// What it takes to prepare problems.
#[derive(Clone, Copy)]
pub struct Preparer<'a> {
    /// Tests are made on this host, wherever they are judged.
    pub local: &'a LocalExecutor<'a>,
    pub judging: Judging<'a>,
    /// `judging` sends solutions to other hosts.
    pub judges_elsewhere: bool,
    pub languages: &'a Languages,
}

/// A problem that is ready, and what was found on the way.
pub struct Prepared {
    pub problem: Problem,
    pub findings: Findings,
}

/// What preparing a problem found.
#[derive(Default)]
pub struct Findings {
    pub unmade: Unmade,
    /// Why the time limit could not be inferred. The problem then keeps the default.
    pub limit_error: Option<Diagnostic>,
    /// The results of its own solutions that need not be judged again.
    pub known: KnownResults,
    /// What the controls found. Except for `verify`, the problem does not judge with those parts.
    pub control_faults: Vec<ControlFault>,
    /// Its limits were raised for builds with sanitizers.
    pub is_widened: bool,
}

impl Findings {
    /// Fails if a test could not be made, or the time limit could not be inferred.
    pub fn require_tests_and_limit(&self) -> Result<(), Diagnostic> {
        let error = self.unmade.errors().pop().or(self.limit_error.clone());
        error.map_or(Ok(()), Err)
    }
}

impl<'a> Preparer<'a> {
    /// For a command that also judges on this host.
    pub fn on_this_host(
        local: &'a LocalExecutor<'a>,
        session: &'a Session,
        observer: Observer<'a>,
    ) -> Self {
        let judging = Judging {
            executor: local,
            cancel: &session.cancel,
            observer,
        };
        Self {
            local,
            judging,
            judges_elsewhere: false,
            languages: &session.languages,
        }
    }

    pub fn prepare(&self, mut package: Package, purpose: Purpose) -> Result<Prepared, Diagnostic> {
        let findings = match purpose {
            Purpose::Run(config, solutions) => self.for_run(&mut package, config, solutions)?,
            Purpose::Verify(selection) => self.for_verify(&mut package, selection)?,
            Purpose::Stress(validator) => self.for_stress(&mut package, validator)?,
            Purpose::Harden | Purpose::Export => self.with_all_tests(&mut package)?,
            Purpose::Bless => for_bless(&mut package),
        };
        Ok(Prepared {
            problem: Problem::new(package),
            findings,
        })
    }

    fn for_run(
        &self,
        package: &mut Package,
        config: &RunConfig,
        solutions: &RunSolutions,
    ) -> Result<Findings, Diagnostic> {
        let is_knight_problem = package.spec.explainer.is_some();
        package.spec.is_being_solved =
            solutions.class.is_none() && (is_knight_problem || !package.requested.is_empty());

        // A class is held to the rules of a package, wherever its tests come from.
        if solutions.class.is_some() {
            package.runs_unanswered = false;
            package.spec.offered_files = None;
        }
        for solution in &solutions.named {
            offer_files(package, &solution.program, self.languages);
        }

        let unmade = self.make_tests(package, &config.selection);
        let mut findings = self.calibrate(package, &config.selection, unmade)?;

        unanswered::mark_tests(package, config);

        if solutions.class.is_some() && config.selection.touches(package) {
            self.try_class_controls(package, &config.selection)?;
        }

        // Results of plain builds say nothing of a debug build, nor do those of a faulty set-up.
        if config.is_debug || !findings.control_faults.is_empty() {
            findings.known.clear();
        }
        if config.is_debug && solutions.class.is_none() {
            let debugged = solutions.for_problem(package);
            findings.is_widened = debugging::debug_throughout(package, &debugged, self.languages);
        }
        Ok(findings)
    }

    fn for_verify(
        &self,
        package: &mut Package,
        selection: &Selection,
    ) -> Result<Findings, Diagnostic> {
        // An accepted solution that fails a test is a fault of the problem, even if that is known.
        package.known_failures.clear();

        let mut unmade = self.make_tests(package, selection);
        let errors = making::make_invalid_tests(self.local, package, self.judging.observer);
        unmade.obstacles.extend(errors);

        // `verify` judges the solutions in spite of the faults, to show how they fail.
        let findings = self.calibrate(package, selection, unmade)?;
        controls::forget_faults(package);
        Ok(findings)
    }

    fn for_stress(
        &self,
        package: &mut Package,
        validator: Option<&Program>,
    ) -> Result<Findings, Diagnostic> {
        if let Some(validator) = validator {
            let checks = &mut package.self_checks;
            checks.validators = vec![validator.clone()];
            checks.protocol = Protocol::Testlib;
            checks.scripts.clear();
        }

        // It has inputs of its own, so the tests are made only for the limit or the driver.
        let selection = Selection::default();
        let mut unmade = Unmade::default();
        if package.timing.infer_in_steps_of.is_some() || package.overlay.driver.is_some() {
            unmade = self.make_tests(package, &selection);
        }
        if !unmade.errors().is_empty() {
            return Ok(Findings {
                unmade,
                ..Findings::default()
            });
        }

        self.calibrate(package, &selection, unmade)
    }

    fn with_all_tests(&self, package: &mut Package) -> Result<Findings, Diagnostic> {
        let selection = Selection::default();
        let unmade = self.make_tests(package, &selection);
        self.calibrate(package, &selection, unmade)
    }

    fn make_tests(&self, package: &mut Package, selection: &Selection) -> Unmade {
        making::make_missing(self.local, package, selection, self.judging.observer)
    }

    /// The steps before any verdict: infers an open time limit, and tries the controls.
    fn calibrate(
        &self,
        package: &mut Package,
        selection: &Selection,
        unmade: Unmade,
    ) -> Result<Findings, Diagnostic> {
        let inferred = time_limit::infer(self.judging, package, selection);
        let mut control_faults = Vec::new();
        if selection.touches(package) {
            control_faults = self.try_controls(package)?;
        }

        Ok(Findings {
            unmade,
            limit_error: inferred.error,
            known: inferred.known,
            control_faults,
            ..Findings::default()
        })
    }
}

/// A limit cannot be inferred, nor a control tried, before there are answers.
fn for_bless(package: &mut Package) -> Findings {
    if package.timing.infer_in_steps_of.is_some() {
        package.spec.limits.time = Limits::JURY.time;
    }
    Findings::default()
}
