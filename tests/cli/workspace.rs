//! A temporary folder in which a test writes files and runs the binary.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

pub struct Workspace {
    folder: TempDir,
    has_own_cache: bool,
}

/// The folder of the caches that tests share, so that each toolchain is checked once. With it comes
/// a process that removes it when its input closes, which is when the tests end.
static SHARED_CACHES: LazyLock<(PathBuf, Child)> = LazyLock::new(|| {
    let folder = TempDir::with_prefix("accolade-caches-").unwrap().keep();
    // The unprivileged user has caches here too.
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o1777)).unwrap();

    let mut remover = Command::new("sh");
    remover.args(["-c", "cat; rm -rf \"$0\""]).arg(&folder);
    remover
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    (folder, remover.spawn().unwrap())
});

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    /// The JSON report, or null if none was written.
    pub json: Value,
}

/// Says that the test is skipped if a tool is absent, and fails instead when `CI=true`.
pub fn has(tools: &[&str]) -> bool {
    let Some(absent) = tools.iter().find(|tool| which::which(tool).is_err()) else {
        return true;
    };
    skip(&format!("`{absent}` is not installed"));
    false
}

/// Like [`has`], but checks that a command can make mounts that only it sees.
pub fn has_private_mounts() -> bool {
    if !has(&["unshare"]) {
        return false;
    }

    let probe = Command::new("unshare")
        .args(["-Urm", "mount", "-t", "tmpfs", "small", "/tmp"])
        .output()
        .unwrap();
    if !probe.status.success() {
        skip("this host forbids private mounts");
    }
    probe.status.success()
}

/// The `PATH` for the binary. On Linux the system's own tools come first, as they start several
/// times as fast as a version manager's shims.
pub fn search_path() -> String {
    let own = std::env::var("PATH").unwrap();
    if cfg!(target_os = "linux") {
        format!("/usr/bin:{own}")
    } else {
        own
    }
}

pub fn skip(reason: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{reason}");
    // The test runner would swallow `eprintln!`.
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::Write::write_all(
        &mut std::io::stderr(),
        format!("skipped {test}: {reason}\n").as_bytes(),
    )
    .unwrap();
}

impl Workspace {
    /// Each file is a path and its content.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let workspace = Self {
            folder: TempDir::with_prefix("accolade-test-").unwrap(),
            has_own_cache: false,
        };
        for (name, content) in files {
            workspace.write(name, content);
        }
        workspace
    }

    /// Starts with an empty cache in `.cache`, for a test that depends on what is cached.
    pub fn with_own_cache(self) -> Self {
        Self {
            has_own_cache: true,
            ..self
        }
    }

    /// The cache for runs under some conditions, such as a level of isolation. No build is shared
    /// between conditions, as a test may be about whether it works under them.
    pub fn cache(&self, conditions: &str) -> PathBuf {
        if self.has_own_cache {
            self.path(".cache")
        } else {
            SHARED_CACHES.0.join(conditions)
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A script with a `#!` line is made executable.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, &content).unwrap();
        if content.as_ref().starts_with(b"#!") {
            fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        }
    }

    /// `line` is split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_accolade"));
        command
            .args(shell_words::split(line).unwrap())
            .current_dir(self.folder.path());
        command
            .env("ACCOLADE_CACHE_DIR", self.cache("namespaces"))
            .env("XDG_CONFIG_HOME", self.path(".config"));
        command.env("PATH", search_path());
        // No message is wrapped, so that tests can look for it.
        command.env("COLUMNS", "10000");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn accolade(&self, line: &str) -> Outcome {
        self.finish(self.command(line))
    }

    /// `accolade run`, with a JSON report.
    pub fn run(&self, arguments: &str) -> Outcome {
        self.accolade(&format!("run {arguments} -r run.json"))
    }

    pub fn finish(&self, mut command: Command) -> Outcome {
        let _ = fs::remove_file(self.path("run.json"));
        let output = command.output().unwrap();

        let json = fs::read(self.path("run.json"))
            .map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap());
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());

        // Shown only if the test fails.
        println!("{command:?}\n{stdout}{stderr}");
        Outcome {
            code: output.status.code().unwrap(),
            stdout,
            stderr,
            json,
        }
    }
}

impl Outcome {
    /// The result of the solution whose name has this ending.
    pub fn result(&self, solution: &str) -> &Value {
        let mut results = self.json["results"].as_array().unwrap().iter();
        results
            .find(|result| result["solution"].as_str().unwrap().ends_with(solution))
            .unwrap()
    }

    /// The verdicts of all solutions, as in "AC WA".
    pub fn verdicts(&self) -> String {
        verdicts_of(&self.json["results"])
    }

    /// The verdicts of one solution's tests.
    pub fn test_verdicts(&self, solution: &str) -> String {
        verdicts_of(&self.result(solution)["tests"])
    }

    #[track_caller]
    pub fn assert_says(&self, text: &str) {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "nothing says: {text}"
        );
    }
}

fn verdicts_of(list: &Value) -> String {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item["verdict"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}
