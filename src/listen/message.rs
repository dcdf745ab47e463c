//! The extension's JSON message, and the problem that it stands for.

use std::path::Path;

use serde::Deserialize;

use super::request::Refusal;
use crate::model::{MIB, MIN_MEMORY_LIMIT, parse_size, parse_time};
use crate::package::{ReceivedProblem, ReceivedSettings, ReceivedTest};
use crate::text::shortened;

const MAX_TESTS: usize = 1000;
/// The most bytes in a name or an address.
const MAX_NAME_BYTES: usize = 2048;
const MAX_FILE_NAME_BYTES: usize = 255;
/// The most characters of a message that an error quotes.
const QUOTE_WIDTH: usize = 120;

/// A problem as it arrived.
pub struct Message {
    pub problem: ReceivedProblem,
    pub batch: Batch,
    /// Where the problem differs from what was sent.
    pub warnings: Vec<String>,
}

/// The problems of a contest arrive one by one, with the same id.
#[derive(Clone, Default, Deserialize, PartialEq)]
pub struct Batch {
    id: String,
    pub size: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Keys {
    name: String,
    group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    /// In megabytes. A limit that the extension could not read is null.
    memory_limit: Option<f64>,
    /// In milliseconds.
    time_limit: Option<f64>,
    tests: Vec<TestKeys>,
    input: Option<Channel>,
    output: Option<Channel>,
    batch: Option<Batch>,
}

#[derive(Deserialize)]
struct TestKeys {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Channel {
    Stdin,
    Stdout,
    File {
        #[serde(rename = "fileName")]
        name: String,
    },
    /// The newest download whose name matches a pattern.
    Regex,
}

impl Message {
    pub fn parse(body: &[u8]) -> Result<Self, Refusal> {
        serde_json::from_slice(body)
            .map_err(|error| error.to_string())
            .and_then(Self::from_keys)
            .map_err(|why| Refusal::NotAProblem(shortened(why.as_bytes(), QUOTE_WIDTH)))
    }

    fn from_keys(keys: Keys) -> Result<Self, String> {
        let group = keys.group.unwrap_or_default();
        let url = keys.url.unwrap_or_default();
        if keys.tests.len() > MAX_TESTS {
            return Err(format!("it has more than {MAX_TESTS} tests"));
        }
        if [&keys.name, &group, &url]
            .iter()
            .any(|text| text.len() > MAX_NAME_BYTES)
        {
            return Err(format!("a name has more than {MAX_NAME_BYTES} bytes"));
        }

        let mut warnings = Vec::new();
        let mut settings = ReceivedSettings {
            title: keys.name.trim().into(),
            url,
            time_limit: time_limit(keys.time_limit, &mut warnings),
            memory_limit: memory_limit(keys.memory_limit, &mut warnings),
            interactive: keys.interactive == Some(true),
            input_file: None,
            output_file: None,
        };
        if matches!(keys.input, Some(Channel::Regex)) {
            warnings.push("its input is a download, so it is judged on stdin and stdout".into());
        } else if !settings.interactive {
            settings.input_file = file_name(keys.input, &mut warnings)?;
            settings.output_file = file_name(keys.output, &mut warnings)?;
        }

        let tests: Vec<_> = keys.tests.into_iter().map(test).collect();
        if tests.is_empty() {
            warnings.push("it came without tests; add 1.in and 1.ans here".into());
        }
        Ok(Self {
            problem: ReceivedProblem {
                contest: group,
                settings,
                tests,
            },
            batch: keys.batch.unwrap_or_default(),
            warnings,
        })
    }
}

/// A blank output means that the page showed none.
fn test(keys: TestKeys) -> ReceivedTest {
    let has_answer = !keys.output.trim().is_empty();
    ReceivedTest {
        input: keys.input,
        answer: has_answer.then_some(keys.output),
    }
}

fn time_limit(milliseconds: Option<f64>, warnings: &mut Vec<String>) -> Option<String> {
    let text = format!("{}s", milliseconds.unwrap_or(0.0) / 1000.0);
    if parse_time(&text).is_err() {
        warnings.push("it came without a usable time limit, so the default applies".into());
        return None;
    }
    Some(text)
}

fn memory_limit(megabytes: Option<f64>, warnings: &mut Vec<String>) -> Option<String> {
    let text = format!("{}MiB", megabytes.unwrap_or(0.0));
    match parse_size(&text) {
        Ok(bytes) if bytes >= MIN_MEMORY_LIMIT => Some(text),
        Ok(_) => {
            let least = format!("{}MiB", MIN_MEMORY_LIMIT / MIB);
            warnings.push(format!(
                "its memory limit of {text} is too small to be measured, and is raised to {least}"
            ));
            Some(least)
        }
        Err(_) => {
            warnings.push("it came without a usable memory limit, so the default applies".into());
            None
        }
    }
}

fn file_name(
    channel: Option<Channel>,
    warnings: &mut Vec<String>,
) -> Result<Option<String>, String> {
    let Some(Channel::File { name }) = channel else {
        return Ok(None);
    };

    // For some sites the extension passes on the page's words, such as `input.txt or stdin`.
    let name = name.trim();
    if !name.contains('.') || name.contains(' ') {
        let words = shortened(name.as_bytes(), QUOTE_WIDTH);
        warnings.push(format!(
            "`{words}` is taken for a standard stream, and not for a file"
        ));
        return Ok(None);
    }

    let is_plain = Path::new(name).file_name().is_some_and(|own| own == name)
        && name.len() <= MAX_FILE_NAME_BYTES
        && !name.contains(char::is_control);
    if !is_plain {
        return Err(format!("`{name}` is not a file's name"));
    }
    Ok(Some(name.into()))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn parse(changes: Value) -> Result<Message, Refusal> {
        let mut keys = json!({
            "name": "A. Sum", "timeLimit": 1500, "memoryLimit": 256,
            "tests": [{"input": "1\n", "output": "2\n"}, {"input": "3\n", "output": ""}],
        });
        for (key, value) in changes.as_object().unwrap() {
            keys[key] = value.clone();
        }
        Message::parse(keys.to_string().as_bytes())
    }

    #[test]
    fn a_limit_that_cannot_be_used_gets_a_warning() {
        for (changes, time, memory, warnings) in [
            (json!({}), Some("1.5s"), Some("256MiB"), 0),
            (json!({"memoryLimit": 4}), Some("1.5s"), Some("16MiB"), 1),
            (json!({"timeLimit": null, "memoryLimit": -1}), None, None, 2),
            (json!({"timeLimit": 1e300, "memoryLimit": 0}), None, None, 2),
        ] {
            let message = parse(changes).unwrap();
            let settings = message.problem.settings;
            assert_eq!(settings.time_limit.as_deref(), time);
            assert_eq!(settings.memory_limit.as_deref(), memory);
            assert_eq!(message.warnings.len(), warnings);
        }
    }

    #[test]
    fn a_blank_output_is_not_an_answer() {
        let tests = parse(json!({})).unwrap().problem.tests;
        assert_eq!(tests[0].answer.as_deref(), Some("2\n"));
        assert_eq!(tests[1].answer, None);
    }

    #[test]
    fn a_downloaded_input_is_given_on_stdin() {
        let message = parse(json!({
            "input": {"type": "regex", "pattern": "a.*"},
            "output": {"type": "file", "fileName": "a_output.txt"},
        }));
        assert_eq!(message.unwrap().problem.settings.output_file, None);
    }

    #[test]
    fn words_for_a_stream_are_not_a_file() {
        for (name, file, warnings) in [
            (" a.in\n", Some("a.in"), 0),
            ("stdin", None, 1),
            ("input.txt or standard input", None, 1),
            ("", None, 1),
        ] {
            let message = parse(json!({"input": {"type": "file", "fileName": name}})).unwrap();
            assert_eq!(message.problem.settings.input_file.as_deref(), file);
            assert_eq!(message.warnings.len(), warnings);
        }
    }

    #[test]
    fn what_is_no_problem_is_refused() {
        let file = |name| json!({"output": {"type": "file", "fileName": name}});
        let many = vec![json!({"input": "", "output": ""}); MAX_TESTS + 1];
        for changes in [
            file("../a.out"),
            file(".."),
            file("a\u{1b}.out"),
            json!({"input": {"type": "socket"}}),
            json!({"tests": many}),
            json!({"name": "a".repeat(MAX_NAME_BYTES + 1)}),
            json!({"name": 1}),
        ] {
            assert!(matches!(parse(changes), Err(Refusal::NotAProblem(_))));
        }
    }
}
