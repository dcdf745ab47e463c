//! Gradescope: a folder `submission_ID` for each submission, and `submission_metadata.yml` with the people.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader};

use bstr::ByteSlice;
use bstr::io::BufReadExt;
use serde::Deserialize;

use super::Context;
use crate::model::{Diagnostic, Person};
use crate::submissions::part::{Form, Part, Reading, numbers};
use crate::submissions::tree::Item;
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
    let Some(metadata) = folder.child("submission_metadata.yml") else { return Ok(Reading::default()) };
    let entries = entries(metadata).map_err(|error| metadata.diagnostic(context.top, error))?;
    let mut reading = Reading { own_files: vec![metadata], ..Reading::default() };
    for item in folder.children.iter().filter(|item| item.is_folder && item.title.starts_with("submission_")) {
        let parsed = entries.get(&item.title).and_then(|entry| serde_saphyr::from_str(entry).ok());
        let Submission { submitters, created_at } = parsed.unwrap_or_default();
        // A group's work counts for each of its members.
        let mut people: Vec<_> = submitters.into_iter().map(person).collect();
        if people.is_empty() {
            reading.warnings.push(item.diagnostic(context.top, "has no submitter in submission_metadata.yml"));
            people.push(Person::named(&item.title));
        }
        let time = created_at.and_then(|time| numbers(&time).first_chunk().copied());
        for person in people {
            let part = Part::new(item, person, Form::Folder);
            reading.parts.push(if let Some(time) = time { part.at(time) } else { part });
        }
    }
    Ok(reading)
}

fn person(Submitter { name, student_id, email }: Submitter) -> Person {
    Person { name, id: student_id.filter(|id| !id.is_empty()).or(email) }
}

/// The YAML of each submission's people and time. The rest holds the output of every test, and can be very large.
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
