//! pytest.

use std::path::Path;

use super::support::{GRADESCOPE, PYTHON_CASES, Support};
use crate::syntax::{Code, Family, functions, libraries};

/// The files by which pytest is set up. Only the teacher's count.
pub const SETTINGS: [&str; 3] = ["conftest.py", "pytest.ini", "pyproject.toml"];

pub const SUPPORT: Support = Support {
    family: Family::Python,
    recognises: |sources| {
        sources
            .iter()
            .any(|(name, source)| needs_pytest(name, source))
    },
    runner: &[
        (
            "accolade_pytest.py",
            include_str!("runners/accolade_pytest.py"),
        ),
        PYTHON_CASES,
        GRADESCOPE,
    ],
    jars: &[],
    remedy: "install it for the `python3` on the PATH: `apt install python3-pytest`, or \
             `pip install pytest` in an active virtual environment",
};

/// Whether a source imports pytest, or has cases that unittest would not find.
fn needs_pytest(name: &Path, source: &[u8]) -> bool {
    let code = Code::new(source, Family::Python);
    if name.ends_with("conftest.py") || libraries(&code).iter().any(|name| name == "pytest") {
        return true;
    }

    let is_plain_class = |class: &str| {
        class.starts_with("Test")
            && (code.has_words(&["class", class, ":"])
                || code.has_words(&["class", class, "(", ")"])
                || code.has_words(&["class", class, "(", "object", ")"]))
    };
    functions(&code).iter().any(|function| {
        function.name.starts_with("test")
            && (function.owner.is_empty() || is_plain_class(&function.owner))
    })
}
