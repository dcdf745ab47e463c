//! The file names of feedback pages.

use std::collections::HashMap;

use crate::model::Person;

const MAX_STEM_LENGTH: usize = 50;

/// The name, and the id if there is one.
fn title(person: &Person) -> String {
    match &person.id {
        Some(id) if *id != person.name => format!("{} {id}", person.name),
        _ => person.name.clone(),
    }
}

/// The name of each of these people's pages.
pub fn file_names<'a>(people: impl Iterator<Item = &'a Person> + Clone) -> Vec<String> {
    let mut namesakes = HashMap::<_, usize>::new();
    for person in people.clone() {
        *namesakes.entry(title(person).to_lowercase()).or_default() += 1;
    }
    people
        .map(|person| file_name(person, namesakes[&title(person).to_lowercase()] > 1))
        .collect()
}

/// The name of a contestant's page. It stays in the folder, and differs from every other
/// contestant's, also where letter case is ignored.
fn file_name(person: &Person, has_namesake: bool) -> String {
    let contestant = title(person);
    let safe = |(index, c): (usize, char)| {
        if c.is_alphanumeric() || (index > 0 && " -.,'".contains(c)) {
            c
        } else {
            '_'
        }
    };

    let stem: String = contestant
        .chars()
        .take(MAX_STEM_LENGTH)
        .enumerate()
        .map(safe)
        .collect();

    if stem == contestant && !stem.is_empty() && !has_namesake {
        return format!("{stem}.html");
    }
    format!(
        "{stem}~{:.12}.html",
        blake3::hash(person.to_string().as_bytes())
            .to_hex()
            .as_str()
    )
}
