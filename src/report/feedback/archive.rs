//! Feedback pages in a zip.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::page::Page;
use crate::model::Person;

pub fn write(pages: &[Page], is_for_moodle: bool, out: &mut dyn Write) -> io::Result<()> {
    // Not every reader takes a zip that was written as a stream.
    let mut zip = ZipWriter::new(io::Cursor::new(Vec::new()));
    for page in pages {
        let name = match moodle_path(&page.person) {
            Some(path) if is_for_moodle => path,
            _ => page.file_name.clone(),
        };
        zip.start_file(name, SimpleFileOptions::default())?;
        page.write(&mut zip)?;
    }

    let bytes = zip.finish()?;
    let seal = seal_of(&ZipArchive::new(io::Cursor::new(bytes.get_ref()))?)?;
    let mut zip = ZipWriter::new_append(bytes)?;
    zip.set_comment(seal)?;
    out.write_all(zip.finish()?.get_ref())
}

/// Moodle finds the owner of a file by the id in its folder's name, after the first underscore.
fn moodle_path(person: &Person) -> Option<String> {
    let id = person.id.as_ref()?;
    if !id.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }

    let is_unsafe = |character: char| !character.is_alphanumeric() && character != '-';
    let name = person.name.replace(is_unsafe, " ");
    Some(format!("{name}_{id}_assignsubmission_file/feedback.html"))
}

/// Whether a file is a zip of feedback that nobody has changed.
pub fn is_sealed(path: &Path) -> bool {
    let Ok(zip) = File::open(path).and_then(|file| Ok(ZipArchive::new(file)?)) else {
        return false;
    };
    seal_of(&zip).is_ok_and(|seal| zip.comment() == seal.as_bytes())
}

/// The comment that marks a zip as ours. It no longer matches once a page is added, changed or
/// removed.
fn seal_of(zip: &ZipArchive<impl Read + Seek>) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index)?;
        hasher
            .update(entry.name_raw())
            .update(&entry.crc32().to_le_bytes());
    }
    Ok(format!("accolade feedback {}", hasher.finalize()))
}
