//! From a reader's parts to plain lists of files under their original names.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::kinds::{Kind, is_document};
use super::litter;
use super::names::{Named, ProblemNames};
use super::part::{Form, Order, Part};
use super::staging::Staging;
use super::tree::{Item, stem};
use crate::language::{Language, Languages, Outline};
use crate::model::{Diagnostic, MIB, Person, Stamp};

/// The files of one part.
pub struct Upload<'a> {
    pub problem: Option<usize>,
    pub order: Order,
    pub stamp: Stamp,
    pub entry_point: Option<String>,
    pub files: Vec<HandedFile<'a>>,
    /// What is ignored among them. A folder is one entry.
    pub litter: Vec<HandedFile<'a>>,
}

/// One file that was handed in.
pub struct HandedFile<'a> {
    pub path: PathBuf,
    /// The real path within which the files that it uses must be.
    pub boundary: PathBuf,
    /// Its path, as reports show it.
    pub name: String,
    pub file_name: String,
    /// The titles of the folders and zips that the person put it in, and then its own.
    pub titles: Vec<String>,
    /// The download says which problem it is for.
    pub is_assigned: bool,
    pub kind: Kind<'a>,
    /// Why it did not arrive whole. The text follows its name.
    pub damage: Option<String>,
    outline: OnceCell<Outline>,
    mentions: OnceCell<Mentions>,
}

/// The name of the first file that did not arrive whole, and why.
pub fn first_damage(files: &[&HandedFile]) -> Option<String> {
    files
        .iter()
        .find_map(|file| Some(format!("{} {}", file.name, file.damage.as_ref()?)))
}

/// The problems that a file's path names.
pub struct Mentions {
    /// Those in its own title.
    pub in_title: Vec<Named>,
    /// Those that say what it is for. A title that is a problem's name beats one that only holds
    /// one.
    pub deciding: Vec<Named>,
}

impl HandedFile<'_> {
    pub fn title(&self) -> &str {
        self.titles.last().expect("a file has a title")
    }

    /// The titles of the folders and zips around it, the outermost first.
    pub fn folders(&self) -> &[String] {
        &self.titles[..self.titles.len() - 1]
    }

    pub fn language(&self) -> Option<&Language> {
        if let Kind::Source(language) = self.kind {
            Some(language)
        } else {
            None
        }
    }

    /// Whether it is small enough to be built with a program that may not need it.
    pub fn is_small(&self) -> bool {
        self.path.metadata().is_ok_and(|found| found.len() <= MIB)
    }

    pub fn mentions(&self, names: &ProblemNames) -> &Mentions {
        self.mentions.get_or_init(|| {
            let within = |title: &str| -> Vec<Named> {
                names
                    .within(title)
                    .into_iter()
                    .map(|(problem, _)| problem)
                    .collect()
            };

            let mut deciding = Vec::new();
            for title in &self.titles {
                // In the folder for problem B, people still call their file a.cpp.
                if deciding.is_empty() || title.chars().count() > 1 {
                    deciding.extend(names.find(title));
                }
            }
            if deciding.is_empty() {
                let mut mentions = self.titles.iter().rev().map(|title| within(title));
                deciding = mentions.find(|found| !found.is_empty()).unwrap_or_default();
            } else {
                // `hw1.zip` may hold `hw2_anna.py` too.
                deciding.extend(within(self.title()));
            }

            let in_title = names
                .find(self.title())
                .into_iter()
                .chain(within(self.title()))
                .collect();
            Mentions { in_title, deciding }
        })
    }

    /// The outline of a source, or of a header in `language`.
    pub fn outline(&self, language: &Language) -> &Outline {
        self.outline
            .get_or_init(|| Outline::read(&self.path, language))
    }
}

/// Turns parts into uploads. Renamed files of one attempt are copied into one folder, where they
/// find each other.
pub struct Uploader<'a, 'b> {
    languages: &'a Languages,
    staging: &'b mut Staging,
    folders: HashMap<(Person, Option<usize>, Order), PathBuf>,
}

/// Where an item is to be found, and what it is called.
#[derive(Clone)]
struct Place {
    path: PathBuf,
    boundary: PathBuf,
    name: String,
    titles: Vec<String>,
}

impl<'a, 'b> Uploader<'a, 'b> {
    pub fn new(languages: &'a Languages, staging: &'b mut Staging) -> Self {
        Self {
            languages,
            staging,
            folders: HashMap::new(),
        }
    }

    /// `has_siblings` says that the person has other attempts, so that names must tell this one
    /// apart.
    pub fn upload(&mut self, part: &Part, has_siblings: bool) -> Result<Upload<'a>, Diagnostic> {
        let item = part.item;
        let owner = if has_siblings && !part.stamp.label.is_empty() {
            format!("{}/{}", part.person, part.stamp.label)
        } else {
            part.person.to_string()
        };
        let mut place = Place {
            path: item.path.clone(),
            boundary: item.path.clone(),
            name: owner,
            titles: Vec::new(),
        };

        let mut damage = item.fault.clone();
        let mut not_a_file = None;
        match &part.form {
            Form::AsNamed => {
                place.name.clone_from(&item.name);
                // It may name a problem that is not judged.
                if !item.is_folder && part.problem.is_none() {
                    place.titles.push(item.title.clone());
                }
            }
            Form::Folder => {}
            Form::Renamed(name) => {
                place.name += &format!("/{name}");
                place.titles.push(stem(name).into());
                if !item.is_folder && damage.is_none() {
                    place.boundary = self.folder_for(part)?;
                    place.path = place.boundary.join(name);
                    damage = copy(&item.path, &place.path).err();
                }
            }
            Form::Typed => {
                not_a_file =
                    Some("typed text into the form, which is not judged; save it as a file".into())
            }
            Form::Absent => {
                not_a_file = Some(format!(
                    "is in {}, but its files are not in the package",
                    item.name
                ))
            }
        }

        let mut upload = Upload {
            problem: part.problem,
            order: part.order,
            stamp: part.stamp.clone(),
            entry_point: part.entry_point.clone(),
            files: Vec::new(),
            litter: Vec::new(),
        };
        if item.is_folder && part.form != Form::Typed {
            self.add_folder(item, &place, &mut upload);
            // Only a plain, empty folder stands for somebody who handed in nothing.
            if upload.files.is_empty() && (item.is_zip || part.form != Form::AsNamed) {
                let kind = Kind::Unusable("holds no file that could be a program".into());
                upload.files.push(place.file(kind));
            }
        } else if let Some(why) = not_a_file {
            upload.files.push(place.file(Kind::Unusable(why)));
        } else {
            upload.files.push(self.file(place, damage));
        }

        for file in &mut upload.files {
            file.is_assigned = part.problem.is_some();
        }
        Ok(upload)
    }

    fn folder_for(&mut self, part: &Part) -> Result<PathBuf, Diagnostic> {
        let key = (part.person.clone(), part.problem, part.order);
        if !self.folders.contains_key(&key) {
            self.folders.insert(key.clone(), self.staging.new_folder()?);
        }
        Ok(self.folders[&key].clone())
    }

    fn add_folder(&self, folder: &Item, place: &Place, upload: &mut Upload<'a>) {
        if folder.fault.is_some() {
            upload
                .files
                .push(self.file(place.clone(), folder.fault.clone()));
        }

        for name in &folder.litter {
            let title = stem(litter::original(name));
            let inner = place.inner(folder.path.join(name), name, title);
            upload.litter.push(inner.file(Kind::Other));
        }

        for item in &folder.children {
            let mut inner = place.inner(item.path.clone(), &item.file_name, &item.title);
            if item.is_zip {
                inner.boundary.clone_from(&item.path);
            }

            if item.is_folder {
                self.add_folder(item, &inner, upload);
            } else {
                upload.files.push(self.file(inner, item.fault.clone()));
            }
        }
    }

    fn file(&self, place: Place, damage: Option<String>) -> HandedFile<'a> {
        let path = &place.path;
        let is_inside = || {
            path.canonicalize()
                .is_ok_and(|real| real.starts_with(&place.boundary))
        };

        let kind = if damage.is_none() && is_inside() {
            Kind::of(path, self.languages)
        } else if is_document(path) {
            Kind::Other
        } else {
            let outside = || "is a link to a file outside the submission".into();
            Kind::Unusable(damage.clone().unwrap_or_else(outside))
        };
        HandedFile {
            damage,
            ..place.file(kind)
        }
    }
}

impl Place {
    /// The place of something in this folder.
    fn inner(&self, path: PathBuf, file_name: &str, title: &str) -> Self {
        Self {
            path,
            boundary: self.boundary.clone(),
            name: format!("{}/{file_name}", self.name),
            titles: [&self.titles[..], &[title.to_owned()]].concat(),
        }
    }

    fn file<'a>(mut self, kind: Kind<'a>) -> HandedFile<'a> {
        if self.titles.is_empty() {
            self.titles.push(String::new());
        }

        HandedFile {
            file_name: self.name.rsplit('/').next().unwrap_or_default().to_owned(),
            path: self.path,
            boundary: self.boundary,
            name: self.name,
            titles: self.titles,
            is_assigned: false,
            kind,
            damage: None,
            outline: OnceCell::new(),
            mentions: OnceCell::new(),
        }
    }
}

/// Copies a file to its original name. The error's text follows that name.
fn copy(from: &Path, to: &Path) -> Result<(), String> {
    if from.is_symlink() || !from.is_file() {
        return Err("is a link or a device, and those are not followed".into());
    } else if to.exists() {
        return Err("was handed in twice under one name".into());
    }
    fs::copy(from, to)
        .map(drop)
        .map_err(|error| format!("cannot be read: {error}"))
}
