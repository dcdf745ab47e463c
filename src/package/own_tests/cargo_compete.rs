//! The test suites of cargo-compete, `testcases/NAME.yml`. The files that `extend` adds are in
//! `testcases/NAME/`, and are found as any other tests are.

use std::time::Duration;

use serde_json::Value;

use super::embedded::Embedded;
use crate::model::{
    Checker, Comparison, Diagnostic, InvalidValue, Method, Package, Setting, Settings, Test,
    Tolerance,
};
use crate::package::accounting::Ledger;
use crate::package::folder;
use crate::package::yaml::{self, Yaml};

/// Gives the suite's tests, and applies its time limit and its comparison to the problem.
pub fn read(
    name: &str,
    problem: &mut Package,
    ledger: &mut Ledger,
    embedded: &mut Embedded,
) -> Result<Vec<Test>, Diagnostic> {
    let suites = folder::child(&problem.root, "testcases");
    let Some(path) = suites.and_then(|folder| folder::child(&folder, &format!("{name}.yml")))
    else {
        return Ok(Vec::new());
    };
    let file = Yaml::read_map(Some(path), |text| text)?;
    problem.format = "cargo-compete".into();

    let comparison = file
        .get("match")
        .map(|rule| comparison(&file, rule))
        .transpose()?;
    let cases = list(&file, "cases");
    let has_checker = |case: &Value| case["match"].get("Checker").is_some();
    if file.text("type")?.as_deref() == Some("Interactive") {
        problem.unmet = Some((
            Setting::Interactor,
            file.fault("type", "the problem is interactive"),
        ));
    } else if comparison == Some(None) || cases.iter().any(has_checker) {
        problem.unmet = Some((
            Setting::Checker,
            file.fault("match", "a shell command cannot be the checker"),
        ));
    }

    let checker = comparison.flatten().map(Checker::Compare);
    let settings = Settings {
        time_limit: file.parse("timelimit", parse_duration)?,
        checker,
        ..Settings::default()
    };
    settings
        .apply(problem, "cargo-compete")
        .map_err(|why| file.fault("match", why))?;

    let is_elsewhere = |extension: &Value| {
        extension["path"]
            .as_str()
            .is_none_or(|path| !path.trim_matches(['.', '/']).eq_ignore_ascii_case(name))
    };
    if list(&file, "extend").iter().any(is_elsewhere) {
        problem.warnings.push(file.fault(
            "extend",
            format!("only the tests in testcases/{name}/ are added"),
        ));
    }

    ledger.add_yaml(&file, "");
    for case in cases {
        ledger.add_entry(&file, case, "name in out timelimit match");
    }
    cases
        .iter()
        .zip(1..)
        .map(|(case, number)| read_case(&file, case, number, embedded))
        .collect()
}

fn list<'a>(file: &'a Yaml, key: &str) -> &'a [Value] {
    file.get(key)
        .and_then(Value::as_array)
        .map_or(&[], Vec::as_slice)
}

fn read_case(
    file: &Yaml,
    case: &Value,
    number: usize,
    embedded: &mut Embedded,
) -> Result<Test, Diagnostic> {
    let text = |key: &str| yaml::scalar(&case[key]);
    let input =
        text("in").ok_or_else(|| file.fault("cases", format!("case {number} has no `in`")))?;
    let name = text("name").unwrap_or(format!("case{number}"));
    let time_limit = text("timelimit")
        .map(|limit| parse_duration(&limit))
        .transpose();

    Ok(Test {
        time_limit: time_limit.map_err(|why| file.fault("cases", why))?,
        comparison: case
            .get("match")
            .filter(|rule| !rule.is_null())
            .map(|rule| comparison(file, rule))
            .transpose()?
            .flatten(),
        ..embedded.test(&file.path, name, &input, text("out").as_deref())?
    })
}

fn parse_duration(text: &str) -> Result<Duration, InvalidValue> {
    let duration = humantime::parse_duration(text).map_err(InvalidValue::new)?;
    crate::model::parse_time(&duration.as_secs_f64().to_string())
}

/// The comparison that a `match` stands for, or nothing if a command decides.
fn comparison(file: &Yaml, rule: &Value) -> Result<Option<Comparison>, Diagnostic> {
    let bound = |key: &str| {
        let number = yaml::scalar(&rule["Float"][key])
            .map(|text| yaml::number(&text))
            .transpose();
        number
            .map(Option::unwrap_or_default)
            .map_err(|why| file.fault(key, why))
    };

    let (method, tolerance) = match rule.as_str() {
        Some("Exact") => (Method::Exact, None),
        Some("Lines") => (Method::Lines, None),
        Some("SplitWhitespace") => (Method::Tokens, None),
        None if rule.get("Float").is_some() => {
            let tolerance = Tolerance {
                absolute: bound("absolute_error")?,
                relative: bound("relative_error")?,
                is_literal: true,
            };
            (Method::Tokens, Some(tolerance))
        }
        None if rule.get("Checker").is_some() => return Ok(None),
        _ => {
            return Err(file.fault(
                "match",
                "is not one of: Exact, Lines, SplitWhitespace, Float, Checker",
            ));
        }
    };
    Ok(Some(Comparison {
        method,
        tolerance,
        ignores_case: false,
    }))
}
