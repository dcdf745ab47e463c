//! An ICPC contest package: `submissions.json`, `teams.json`, and `submissions/ID/files.zip`.

use std::collections::{BTreeSet, HashMap};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Context;
use crate::class::submissions::names::Named;
use crate::class::submissions::part::{Form, Order, Part, Reading, numbers};
use crate::class::submissions::tree::Item;
use crate::model::{Diagnostic, Penalised, Person, Stamp};
use crate::text;

#[derive(Deserialize)]
struct Submission {
    id: String,
    team_id: Option<String>,
    problem_id: String,
    contest_time: String,
    entry_point: Option<String>,
}

#[derive(Deserialize)]
struct Team {
    id: String,
    name: Option<String>,
    display_name: Option<String>,
    hidden: Option<bool>,
    group_ids: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct JudgementType {
    id: String,
    penalty: Option<bool>,
}

#[derive(Deserialize)]
struct Judgement {
    submission_id: String,
    judgement_type_id: Option<String>,
    current: Option<bool>,
}

#[derive(Default, Deserialize)]
struct Contest {
    duration: Option<String>,
    /// Minutes, or a time such as `0:20:00`.
    #[serde(alias = "penalty-time")]
    penalty_time: Option<Value>,
    main_scoreboard_group_id: Option<String>,
}

/// The ids of the problems that a contest package's submissions are for.
pub fn problem_ids(folder: &Item, context: &Context) -> Result<BTreeSet<String>, Diagnostic> {
    if folder.child("submissions").is_none() {
        return Ok(BTreeSet::new());
    }
    let submissions = json::<Submission>(folder.child("submissions.json"), context)?;
    Ok(submissions.into_iter().map(|it| it.problem_id).collect())
}

pub fn read<'a>(folder: &'a Item, context: &Context) -> Result<Reading<'a>, Diagnostic> {
    let (Some(list), Some(all_sources)) = (
        folder.child("submissions.json"),
        folder.child("submissions"),
    ) else {
        return Ok(Reading::default());
    };

    let contest = contest(folder, context)?;
    let teams: Vec<Team> = json(folder.child("teams.json"), context)?;
    let teams: HashMap<_, _> = teams.iter().map(|team| (&team.id, team)).collect();
    let mut verdicts = verdicts(json(folder.child("judgements.json"), context)?);
    let end = contest.duration.as_deref().and_then(milliseconds);
    let sources: HashMap<_, _> = all_sources
        .children
        .iter()
        .map(|item| (&item.title, item))
        .collect();

    let mut reading = Reading {
        own_files: folder
            .children
            .iter()
            .filter(|item| item.name != all_sources.name)
            .collect(),
        people: teams
            .values()
            .filter(|team| team.is_ranked(&contest))
            .map(|team| team.person())
            .collect(),
        penalty_minutes: contest.penalty_time.as_ref().and_then(minutes),
        penalised: penalised(&json(folder.child("judgement-types.json"), context)?),
        ..Reading::default()
    };

    let mut left_out = 0;
    let mut unknown_problems = BTreeSet::new();
    let submissions = json::<Submission>(Some(list), context)?;
    for (position, submission) in submissions.into_iter().enumerate() {
        let Submission {
            id,
            team_id,
            problem_id,
            contest_time,
            entry_point,
        } = submission;

        reading.own_files.extend(sources.get(&id));

        let team = team_id.as_ref().and_then(|id| teams.get(id));
        let is_after_end = milliseconds(&contest_time)
            .zip(end)
            .is_some_and(|(time, end)| time >= end);
        let is_public = !contest_time.starts_with('-')
            && !is_after_end
            && team.is_none_or(|team| team.is_ranked(&contest));
        let team_id = match &team_id {
            Some(team_id) if is_public => team_id,
            _ => {
                left_out += 1;
                continue;
            }
        };
        let Some(time) = milliseconds(&contest_time) else {
            return Err(list.diagnostic(
                context.top,
                format!("submission {id}: `{contest_time}` is not a contest time"),
            ));
        };
        let Some(Named::Judged(problem)) = context.problems.find(&problem_id) else {
            unknown_problems.insert(problem_id);
            continue;
        };

        let (item, form) = match sources.get(&id) {
            Some(source) => (source.child("files.zip").unwrap_or(source), Form::Folder),
            None => (list, Form::Absent),
        };
        let stamp = Stamp {
            label: format!("submission {id}"),
            time: None,
            contest_time_ms: Some(time),
            late: false,
            original_verdict: verdicts.remove(&id),
        };
        let person = team.map_or_else(|| Person::with_id(team_id, team_id), |team| team.person());
        let order = Order::Contest {
            milliseconds: time,
            position,
        };
        reading.parts.push(Part {
            item,
            person,
            problem: Some(problem),
            order,
            stamp,
            form,
            entry_point,
        });
    }

    let mut warn = |message: String| reading.warnings.push(list.diagnostic(context.top, message));
    if left_out > 0 {
        warn(format!(
            "{} left out: by the jury, by teams that are not ranked, or outside the contest's time",
            text::counted(left_out, "submission")
        ));
    }
    for problem in unknown_problems {
        warn(format!(
            "the problem `{problem}` is not among those judged, so its submissions are left out"
        ));
    }
    Ok(reading)
}

impl Team {
    fn is_ranked(&self, contest: &Contest) -> bool {
        let is_in = |group| self.group_ids.iter().flatten().any(|own| own == group);
        self.hidden != Some(true) && contest.main_scoreboard_group_id.as_ref().is_none_or(is_in)
    }

    fn person(&self) -> Person {
        Person::with_id(
            self.display_name
                .as_ref()
                .or(self.name.as_ref())
                .unwrap_or(&self.id),
            &self.id,
        )
    }
}

/// The list in a file. A package need not have every file.
fn json<T: DeserializeOwned>(file: Option<&Item>, context: &Context) -> Result<Vec<T>, Diagnostic> {
    let Some(file) = file else {
        return Ok(Vec::new());
    };
    let text =
        text::read_settings(&file.path).map_err(|error| file.diagnostic(context.top, error))?;
    serde_json::from_str(&text)
        .map_err(|error| file.diagnostic(context.top, &error).at(Some(error.line())))
}

fn contest(folder: &Item, context: &Context) -> Result<Contest, Diagnostic> {
    let Some(file) = folder
        .child("contest.json")
        .or(folder.child("contest.yaml"))
    else {
        return Ok(Contest::default());
    };
    let text =
        text::read_settings(&file.path).map_err(|error| file.diagnostic(context.top, error))?;
    let options = serde_saphyr::options! { with_snippet: false };
    serde_saphyr::from_str_with_options(&text, options)
        .map_err(|error| file.diagnostic(context.top, error))
}

fn penalised(types: &[JudgementType]) -> Penalised {
    Penalised::new(|verdict| {
        types
            .iter()
            .find(|known| known.id == verdict.code())?
            .penalty
    })
}

/// Each submission's last verdict, by its id.
fn verdicts(judgements: Vec<Judgement>) -> HashMap<String, String> {
    let current = judgements
        .into_iter()
        .filter(|judgement| judgement.current != Some(false));
    current
        .filter_map(|judgement| Some((judgement.submission_id, judgement.judgement_type_id?)))
        .collect()
}

/// Reads `h:mm:ss` or `h:mm:ss.uuu`.
fn milliseconds(time: &str) -> Option<u64> {
    let (whole, fraction) = time.split_once('.').unwrap_or((time, "0"));
    let [hours, minutes, seconds] = numbers(whole).try_into().ok()?;
    let seconds = hours
        .checked_mul(3600)?
        .checked_add(minutes.checked_mul(60)?)?
        .checked_add(seconds)?;
    seconds
        .checked_mul(1000)?
        .checked_add(format!("{fraction:0<3.3}").parse().ok()?)
}

fn minutes(penalty: &Value) -> Option<u64> {
    penalty
        .as_u64()
        .or_else(|| Some(milliseconds(penalty.as_str()?)? / 60_000))
}
