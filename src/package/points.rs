//! The points of tests, for the formats that give each test a share.

use crate::model::{CheckerScoreRule, Package, Scoring, TestPoints};

/// The points of a test, of which a checker may give a part.
pub fn worth(points: f64) -> TestPoints {
    TestPoints {
        accepted: points,
        rejected: 0.0,
        checker_score: CheckerScoreRule::Optional,
    }
}

/// Gives each test an equal share of the points.
pub fn share_equally(problem: &mut Package, points: f64) {
    let share = worth(points / problem.tests.len() as f64);
    for test in &mut problem.tests {
        test.points = share;
    }
    problem.scoring = Some(Scoring {
        best: Some(points),
        lower_is_better: false,
    });
}

/// The factor that makes `sum` points the `total`, if one is given. Nothing if no factor does.
pub fn scale_to(total: Option<f64>, sum: f64) -> Option<f64> {
    match total {
        Some(total) if sum > 0.0 => Some(total / sum),
        Some(total) if total > 0.0 => None,
        _ => Some(1.0),
    }
}
