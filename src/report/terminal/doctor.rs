//! The view of `doctor`.

use super::paint::{BAD, BOLD, DIM, GOOD, PLAIN, WARN, padded, paint};
use crate::event::DoctorEvent;
use crate::model::{Diagnostic, Isolation};

const NAME_WIDTH: usize = 11;

pub fn text(event: DoctorEvent) -> String {
    let language = |name: &str, state: String| format!("  {} {state}\n", padded(name, NAME_WIDTH));
    match event {
        DoctorEvent::Levels(levels) => {
            format!(
                "{}\n{}\n{}\n",
                paint(BOLD, "Isolation"),
                level_lines(levels),
                paint(BOLD, "Languages")
            )
        }
        DoctorEvent::LanguageWorks { name, version } => {
            language(name, paint(PLAIN, version.unwrap_or("works")))
        }
        DoctorEvent::LanguageFails { name, reason } => language(name, paint(WARN, reason)),
        DoctorEvent::Frameworks(frameworks) => {
            let mut text = format!("\n{}\n", paint(BOLD, "Test frameworks"));
            for (framework, state) in frameworks {
                let state = match state {
                    Ok(version) => paint(PLAIN, version),
                    Err(reason) => paint(WARN, reason),
                };
                text += &language(&framework.to_string(), state);
            }
            text
        }
        DoctorEvent::Cache(root) => format!(
            "\n{}  {}\n",
            paint(BOLD, "Cache"),
            paint(DIM, root.to_string_lossy())
        ),
    }
}

fn level_lines(levels: &[(Isolation, Result<(), Diagnostic>)]) -> String {
    let chosen = levels.iter().position(|(_, state)| state.is_ok());
    let mut text = String::new();
    for (index, (level, state)) in levels.iter().enumerate() {
        let state = match state {
            Ok(()) if chosen == Some(index) => {
                paint(GOOD, "works, and is what --sandbox auto uses")
            }
            Ok(()) => paint(GOOD, "works"),
            Err(why) => {
                let help = why.help.as_deref().unwrap_or_default();
                format!(
                    "{}\n   {:NAME_WIDTH$}{help}",
                    paint(BAD, format!("unavailable: {}", why.message)),
                    ""
                )
            }
        };
        text += &format!("  {level:NAME_WIDTH$} {state}\n");
    }

    let remark = if matches!(levels, [(Isolation::Off, _)]) {
        "Isolation needs Linux, so --submissions needs --sandbox off, and `worker` does not run here."
    } else if chosen.is_none() {
        "Programs that you trust can still be judged with --sandbox off."
    } else {
        return text;
    };
    text + &format!("  {}\n", paint(WARN, remark))
}
