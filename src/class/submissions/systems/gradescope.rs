//! Gradescope: a folder `submission_ID` for each submission, and `submission_metadata.yml` with the
//! people.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufReader};

use bstr::ByteSlice;
use bstr::io::BufReadExt;
use serde::Deserialize;

use super::Context;
use crate::class::submissions::dates;
use crate::class::submissions::part::{Form, Part, Reading};
use crate::class::submissions::tree::Item;
use crate::model::{Diagnostic, Person};
use crate::text;

#[derive(Default, Deserialize)]
struct Submission {
    #[serde(rename = ":submitters", default)]
    submitters: Vec<Submitter>,
    #[serde(rename = ":created_at")]
    created_at: Option<String>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name")]
    name: String,
    #[serde(rename = ":sid")]
    student_id: Option<String>,
    #[serde(rename = ":email")]
    email: Option<String>,
}

pub fn read<'a>(folder: &'a Item, context: &Context) -> Result<Reading<'a>, Diagnostic> {
    let Some(metadata) = folder.child("submission_metadata.yml") else {
        return Ok(Reading::default());
    };
    let entries = entries(metadata).map_err(|error| metadata.diagnostic(context.top, error))?;
    let mut reading = Reading {
        own_files: vec![metadata],
        ..Reading::default()
    };

    let items = folder
        .children
        .iter()
        .filter(|item| item.is_folder && item.title.starts_with("submission_"));
    let parse = |item: &Item| {
        entries
            .get(&item.title)
            .and_then(|entry| serde_saphyr::from_str(entry).ok())
    };
    let submissions: Vec<(_, Submission)> = items
        .map(|item| (item, parse(item).unwrap_or_default()))
        .collect();

    // Students type their own ids, so several may have `N/A`.
    let mut owners = HashMap::<_, HashSet<_>>::new();
    for submitter in submissions
        .iter()
        .flat_map(|(_, submission)| &submission.submitters)
    {
        owners
            .entry(&submitter.student_id)
            .or_default()
            .insert(submitter.email.as_ref().unwrap_or(&submitter.name));
    }
    let person = |submitter: &Submitter| {
        let student_id = &submitter.student_id;
        let own_id = student_id
            .as_ref()
            .filter(|id| !id.is_empty() && owners[student_id].len() == 1);
        Person {
            name: submitter.name.clone(),
            id: own_id.or(submitter.email.as_ref()).cloned(),
        }
    };

    for (item, submission) in &submissions {
        // A group's work counts for each of its members.
        let mut people: Vec<_> = submission.submitters.iter().map(person).collect();
        if people.is_empty() {
            reading
                .warnings
                .push(item.diagnostic(context.top, "has no submitter in submission_metadata.yml"));
            people.push(Person::named(&item.title));
        }

        let read_time = |date: &str| {
            dates::numeric(date)
                .ok_or_else(|| item.diagnostic(context.top, dates::unknown_order(date)))
        };
        let date = submission
            .created_at
            .as_deref()
            .filter(|date| !date.is_empty());
        let time = date.map(read_time).transpose()?;

        for person in people {
            let part = Part::new(item, person, Form::Folder);
            reading.parts.push(if let Some(time) = time {
                part.at(time)
            } else {
                part
            });
        }
    }
    Ok(reading)
}

/// The YAML of each submission's people and time. The rest holds the output of every test, and can
/// be very large.
fn entries(metadata: &Item) -> io::Result<HashMap<String, String>> {
    let mut entries: Vec<(String, String)> = Vec::new();
    let mut is_wanted = false;
    for line in BufReader::new(text::clean(File::open(&metadata.path)?)).byte_lines() {
        let line = line?;
        let line = line.to_str_lossy();
        if !line.starts_with(' ') && !line.is_empty() {
            entries.push((line.trim_end().trim_end_matches(':').into(), String::new()));
            is_wanted = false;
        } else if line.starts_with("  :") {
            is_wanted = line.starts_with("  :submitters:") || line.starts_with("  :created_at:");
        }
        if is_wanted && let Some((_, entry)) = entries.last_mut() {
            *entry += &format!("{line}\n");
        }
    }
    Ok(entries.into_iter().collect())
}
