//! People, their names, and the systems that give them ids.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// The special letters that have no accent to remove, and how people type them in ASCII.
pub const PLAIN_SPELLINGS: [(char, &str); 10] = [
    ('ł', "l"),
    ('ø', "o"),
    ('ß', "ss"),
    ('đ', "d"),
    ('ð', "d"),
    ('þ', "th"),
    ('æ', "ae"),
    ('œ', "oe"),
    ('ı', "i"),
    ('ħ', "h"),
];

/// A contestant. Two with one name differ in the id that their course system gives them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Person {
    pub name: String,
    pub id: Option<String>,
}

/// A system from which submissions or a class list can be downloaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum CourseSystem {
    Moodle,
    Canvas,
    Blackboard,
    Brightspace,
    Gradescope,
    Classroom,
    Icpc,
}

impl Person {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            id: None,
        }
    }

    pub fn with_id(name: &str, id: &str) -> Self {
        Self {
            name: name.into(),
            id: Some(id.into()),
        }
    }

    /// What stays the same from one download to the next.
    pub fn key(&self) -> &str {
        self.id.as_ref().unwrap_or(&self.name)
    }

    /// The order of every list of people: 2 comes before 10, and case and accents do not count.
    pub fn alphabetical_order(&self, other: &Self) -> Ordering {
        let own_name = in_plain_letters(&self.to_string());
        let other_name = in_plain_letters(&other.to_string());
        alphanumeric_sort::compare_str(own_name, other_name).then_with(|| self.cmp(other))
    }
}

impl fmt::Display for Person {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.id {
            Some(id) if *id != self.name => write!(formatter, "{} ({id})", self.name),
            _ => formatter.write_str(&self.name),
        }
    }
}

/// The words of a person's name, in lower case.
pub fn name_words(name: &str) -> Vec<String> {
    let name = name
        .nfc()
        .collect::<String>()
        .to_lowercase()
        .replace(['\'', '’'], "");
    let words =
        name.split(|character: char| character.is_whitespace() || "-_.,".contains(character));
    words
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

/// A text without the accents of European scripts. In others, a mark makes another letter.
pub fn without_accents(text: &str) -> String {
    text.nfd()
        .filter(|character| !('\u{300}'..='\u{36f}').contains(character))
        .collect()
}

fn in_plain_letters(name: &str) -> String {
    let mut plain = String::new();
    for letter in without_accents(&name.to_lowercase()).chars() {
        match PLAIN_SPELLINGS.iter().find(|(own, _)| *own == letter) {
            Some((_, spelling)) => plain.push_str(spelling),
            None => plain.push(letter),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn people_are_ordered_by_their_plain_letters() {
        let names = [
            "Ann", "Åsa", "bo", "Lena", "Łukasz", "Max", "Øyvind", "Team 2", "Team 10", "Zoe",
        ];
        let mut people = names.map(Person::named);
        people.reverse();

        people.sort_by(Person::alphabetical_order);
        assert_eq!(people.map(|person| person.name), names);
    }

    #[test]
    fn only_case_and_separators_do_not_count() {
        assert_eq!(name_words("Team  Rook"), name_words("team_rook"));
        assert_eq!(name_words("Zoe\u{308} O'Hara"), name_words("zoë-ohara"));
        for (one, other) in [("An Na", "Anna"), ("Lê", "Lệ"), ("Team 1-2", "Team 12")] {
            assert_ne!(name_words(one), name_words(other));
        }
    }
}
