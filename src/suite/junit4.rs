//! JUnit 4.

use super::java::uses_package;
use super::support::{JAVA_CASES, Support};
use crate::syntax::Family;

pub const SUPPORT: Support = Support {
    family: Family::Java,
    recognises: |sources| {
        uses_package(sources, "org.junit.") || uses_package(sources, "junit.framework.")
    },
    runner: &[
        (
            "accolade/Junit4Runner.java",
            include_str!("runners/Junit4Runner.java"),
        ),
        JAVA_CASES,
    ],
    jars: &["junit4", "hamcrest", "hamcrest-core"],
    remedy: "`apt install junit4`, or put the jars of junit and hamcrest-core in the problem's lib/",
};
