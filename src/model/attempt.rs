//! What a run records of how a contestant's grade came about. These types are part of the public
//! schema.

use serde::{Deserialize, Serialize};

use super::Verdict;

/// What a download says of an attempt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Stamp {
    /// The time, folder or file that tells it from the contestant's other attempts.
    pub label: String,
    /// When it was handed in, as `YYYY-MM-DD hh:mm:ss` on the course system's clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    /// How long after the start of the contest it was handed in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contest_time_ms: Option<u64>,
    /// The course system marks it as late.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// The code of the verdict that the contest's own judge gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original_verdict: Option<String>,
}

/// How one attempt did.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct AttemptResult {
    #[serde(flatten)]
    pub stamp: Stamp,
    pub solution: String,
    pub verdict: Verdict,
    /// Null if it could not be judged.
    pub points: Option<f64>,
    /// Its points in parts, of which IOI standings take the best each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subtask_points: Vec<f64>,
    /// The result's tests and source are this attempt's.
    pub counted: bool,
}

/// How the file that ran was chosen, where its name and place left a doubt.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Choice {
    pub by: ChoiceBasis,
    /// The files that were passed over.
    pub others: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ChoiceBasis {
    /// It alone passed the most samples.
    Samples,
    /// No other passed more, and its name or place is the likeliest.
    Name,
    /// The others are copies of it.
    Copies,
    Override,
}

/// What the overrides say of a result.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Override {
    /// The points that take the place of the judged ones.
    pub points: Option<f64>,
    /// The points that are added to the judged ones. They may be negative.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjust: Option<f64>,
    pub reason: Option<String>,
}

/// How contestants are ranked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Ranking {
    /// By the points of the attempts that count.
    #[default]
    Points,
    /// By problems solved, and then by penalty.
    Icpc,
    /// By each group's best points over all attempts.
    Ioi,
}

/// What a run knows of its class as a whole.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ClassSummary {
    /// Where the submissions were downloaded from.
    pub system: Option<super::CourseSystem>,
    pub standings: Ranking,
    /// What a rejected attempt adds to the penalty of a problem that is solved later.
    pub penalty_minutes: u64,
    #[serde(default, skip_serializing_if = "Penalised::is_usual")]
    pub penalised: Penalised,
    /// The download has files that may be work, and whose owner is unknown.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_ownerless_files: bool,
    /// A problem could not be read, so the totals lack it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_problems: bool,
    /// The download names several people for some work.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_groups: bool,
}

/// The verdicts that cost a penalty.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Penalised {
    ce: bool,
    mle: bool,
    ole: bool,
    rte: bool,
    tle: bool,
    wa: bool,
}

impl Penalised {
    /// `stated` tells whether a verdict costs one, if the contest says. Otherwise all but CE do.
    pub fn new(stated: impl Fn(Verdict) -> Option<bool>) -> Self {
        let costs = |verdict| stated(verdict).unwrap_or(verdict != Verdict::Ce);
        Self {
            ce: costs(Verdict::Ce),
            mle: costs(Verdict::Mle),
            ole: costs(Verdict::Ole),
            rte: costs(Verdict::Rte),
            tle: costs(Verdict::Tle),
            wa: costs(Verdict::Wa),
        }
    }

    pub fn contains(self, verdict: Verdict) -> bool {
        match verdict {
            Verdict::Ce => self.ce,
            Verdict::Mle => self.mle,
            Verdict::Ole => self.ole,
            Verdict::Rte => self.rte,
            Verdict::Tle => self.tle,
            Verdict::Wa => self.wa,
            Verdict::Ac | Verdict::Je | Verdict::Skip => false,
        }
    }

    fn is_usual(&self) -> bool {
        *self == Self::default()
    }
}

impl Default for Penalised {
    fn default() -> Self {
        Self::new(|_| None)
    }
}

impl ClassSummary {
    /// What its people are called. The download tells a course from a contest, or else the ranking.
    pub fn person_noun(&self) -> &'static str {
        let is_contest = match self.system {
            Some(system) => system == super::CourseSystem::Icpc,
            None => self.standings != Ranking::Points,
        };
        if is_contest { "contestant" } else { "student" }
    }
}

impl Default for ClassSummary {
    fn default() -> Self {
        Self {
            system: None,
            standings: Ranking::Points,
            penalty_minutes: 20,
            penalised: Penalised::default(),
            has_ownerless_files: false,
            lacks_problems: false,
            has_groups: false,
        }
    }
}
