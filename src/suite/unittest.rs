//! Python's unittest.

use super::support::{GRADESCOPE, PYTHON_CASES, Support};
use crate::syntax::{Code, Family};

pub const SUPPORT: Support = Support {
    family: Family::Python,
    recognises: |sources| {
        sources.values().any(|source| {
            let names = Code::new(source, Family::Python).names();
            names.iter().any(|name| name.ends_with("TestCase"))
        })
    },
    runner: &[
        (
            "accolade_unittest.py",
            include_str!("runners/accolade_unittest.py"),
        ),
        PYTHON_CASES,
        GRADESCOPE,
    ],
    jars: &[],
    remedy: "install Python 3.9 or later",
};
