//! JUnit 5.

use super::java::uses_package;
use super::support::{JAVA_CASES, Support};
use crate::syntax::Family;

pub const SUPPORT: Support = Support {
    family: Family::Java,
    recognises: |sources| uses_package(sources, "org.junit.jupiter."),
    runner: &[
        (
            "accolade/Junit5Runner.java",
            include_str!("runners/Junit5Runner.java"),
        ),
        JAVA_CASES,
    ],
    jars: &[
        "junit-jupiter-engine",
        "junit-jupiter-api",
        "junit-jupiter-params",
        "junit-platform-commons",
        "junit-platform-engine",
        "junit-platform-launcher",
        "junit-vintage-engine",
        "apiguardian-api",
        "opentest4j",
        "univocity-parsers",
        "junit4",
        "hamcrest",
    ],
    remedy: "`apt install junit5`, or put junit-platform-console-standalone's jar in the \
             problem's lib/",
};
