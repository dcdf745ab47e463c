//! The options for grading a class.

use std::path::PathBuf;

use super::heading;
use crate::model::Ranking;
use crate::pipeline::ClassConfig;

#[derive(clap::Args)]
pub struct ClassOptions {
    /// The class list, as Moodle, Canvas, Blackboard or Brightspace exports it, or a list of names
    #[arg(long, value_name = "FILE.csv", help_heading = heading::CLASS)]
    roster: Option<PathBuf>,
    /// Write a copy of the roster with the grades filled in, ready to import
    #[arg(long, value_name = "OUT.csv", requires = "roster", help_heading = heading::CLASS)]
    gradebook: Option<PathBuf>,
    /// The roster's column that gets the grades, if it has several
    #[arg(long, value_name = "NAME", requires = "gradebook", help_heading = heading::CLASS)]
    column: Option<String>,
    /// What the gradebook gets for those who handed in nothing: keep leaves their cells alone, and
    /// zero writes 0 [default: keep]
    #[arg(long, value_name = "RULE", requires = "gradebook", help_heading = heading::CLASS)]
    missing: Option<Missing>,
    /// A sheet of your own decisions, with the columns contestant and problem, and any of points,
    /// adjust, file and reason
    #[arg(long, value_name = "FILE.csv", help_heading = heading::CLASS)]
    overrides: Option<PathBuf>,
    /// How to rank people [default: icpc for pass/fail contest packages, else points]
    #[arg(long, value_name = "RULE", help_heading = heading::CLASS)]
    standings: Option<Standings>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Standings {
    Points,
    Icpc,
    Ioi,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Missing {
    Keep,
    Zero,
}

impl ClassOptions {
    pub fn config(&self) -> ClassConfig {
        ClassConfig {
            roster: self.roster.clone(),
            gradebook: self.gradebook.clone(),
            column: self.column.clone(),
            zeroes_missing: self.missing == Some(Missing::Zero),
            overrides: self.overrides.clone(),
            standings: self.standings.map(|standings| match standings {
                Standings::Points => Ranking::Points,
                Standings::Icpc => Ranking::Icpc,
                Standings::Ioi => Ranking::Ioi,
            }),
        }
    }
}
