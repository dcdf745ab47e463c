//! Tries a problem's set-up before it judges anybody: junk and a program that does nothing must
//! fail, and a trusted solution must pass. What cannot judge is marked in the package.

mod idle;
mod junk;
mod key;
mod trial;
mod trusted;

pub use self::junk::has_files;
use super::Preparer;
use crate::event::Event;
use crate::model::{Diagnostic, Package, Problem, TrustedTrial};
use crate::plan::Selection;

/// A part of a problem that does not tell right from wrong.
pub struct ControlFault {
    pub part: Part,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Checker,
    Driver,
    Suite,
}

impl Part {
    pub fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Driver => "driver",
            Self::Suite => "suite",
        }
    }
}

/// Whether the problem has a part that controls try even when nobody is graded.
pub fn are_needed(package: &Package) -> bool {
    package.overlay.driver.is_some() || junk::is_needed(package)
}

/// Lets the package judge in spite of its faults.
pub fn forget_faults(package: &mut Package) {
    package.spec.checker_fault = None;
    if let Some(driver) = &mut package.overlay.driver {
        driver.faults.clear();
    }
}

impl Preparer<'_> {
    /// The controls that come before any verdict.
    pub fn try_controls(&self, package: &mut Package) -> Result<Vec<ControlFault>, Diagnostic> {
        if let Some(message) = junk::checker_fault(self, package) {
            package.spec.checker_fault = Some(message.clone());
            let part = Part::Checker;
            return Ok(vec![ControlFault { part, message }]);
        }

        if let Some(message) = idle::suite_fault(self, package)? {
            package.spec.checker_fault = Some(message.clone());
            let part = Part::Suite;
            return Ok(vec![ControlFault { part, message }]);
        }

        let faults = idle::driver_faults(self, package)?;
        if let Some(driver) = &mut package.overlay.driver {
            driver.faults.clone_from(&faults);
        }
        let part = Part::Driver;
        let messages = faults.into_values();
        Ok(messages
            .map(|message| ControlFault { part, message })
            .collect())
    }

    /// The further controls that come before any grade. `selection` is the class's.
    pub(super) fn try_class_controls(
        &self,
        package: &mut Package,
        selection: &Selection,
    ) -> Result<(), Diagnostic> {
        if package.spec.checker_fault.is_some() {
            package.trusted_trial = Some(TrustedTrial::Unchecked);
            return Ok(());
        }

        let problem = Problem::new(package.clone());
        let found = trusted::try_solutions(self, &problem, selection);
        let mut warnings = found.warnings;
        let mut obstacle = found.obstacle;
        if obstacle.is_none()
            && let Some(earned) = idle::earnings(self, &problem, selection)?
        {
            warnings.push(earned.warning(&problem));
            obstacle = idle::class_obstacle(self, &problem, selection, &earned)?;
        }
        if !self.judging.cancel.is_set() {
            (self.judging.observer)(Event::Warnings(&warnings));
        }

        package.trusted_trial = Some(found.trial);
        package.class_obstacle = obstacle;
        if let Some(driver) = &mut package.overlay.driver {
            driver.faults.extend(found.driver_faults);
        }
        Ok(())
    }
}
