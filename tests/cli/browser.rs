//! Runs a script on a page in a real browser. The page is in a frame, so that the script survives
//! a reload.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::workspace::{Workspace, has};

const TIMEOUT: Duration = Duration::from_secs(120);

const HELPERS: &str = "
    const frame = document.querySelector('iframe');
    const page = () => frame.contentWindow;
    const one = (selector) => page().document.querySelector(selector);
    const all = (selector) => [...page().document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
    const text = (node) => node.textContent.trim();
    const pause = () => new Promise((resume) => setTimeout(resume, 150));
    const after = async (target, event, action) => {
        await new Promise((resume) => { target.addEventListener(event, resume, { once: true }); action(); });
        await pause();
    };
    const visit = async (address) => {
        await after(frame, 'load', () => { frame.src = 'about:blank'; });
        await after(frame, 'load', () => { frame.src = address; });
    };
    const reload = () => after(frame, 'load', () => page().location.reload());
    const back = () => after(page(), 'hashchange', () => page().history.back());
    const click = async (node) => { node.focus(); node.dispatchEvent(new (page().MouseEvent)('click', { bubbles: true, cancelable: true })); await pause(); };
    const press = async (key, options) => {
        page().document.activeElement.dispatchEvent(new (page().KeyboardEvent)('keydown', { key, bubbles: true, ...options }));
        await pause();
    };
    const choose = async (id, value) => {
        one(id).value = value;
        one(id).dispatchEvent(new (page().Event)('input', { bubbles: true }));
        await pause();
    };
    const resize = async (width) => { frame.style.width = `${width}px`; await pause(); };
    const isInView = (node) => node.getBoundingClientRect().top > -2 && node.getBoundingClientRect().top < page().innerHeight - 20;
    // Lays the page out by its rules for print, on A4 with the usual margins.
    const print = () => {
        for (const { media } of page().document.styleSheets[0].cssRules) {
            if (media) media.mediaText = media.mediaText === 'print' ? 'all' : 'not all';
        }
        return resize(718);
    };";

const FIREFOX_SETTINGS: &str = "
    user_pref('browser.dom.window.dump.enabled', true);
    user_pref('security.fileuri.strict_origin_policy', false);
    user_pref('datareporting.policy.dataSubmissionEnabled', false);
    user_pref('network.captive-portal-service.enabled', false);
    user_pref('focusmanager.testmode', true);";

#[derive(Clone, Copy, Debug)]
pub enum Browser {
    Chromium,
    Firefox,
}

impl Browser {
    /// The browsers that are installed.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Chromium, Self::Firefox]
            .into_iter()
            .filter(|browser| has(&[browser.program()]))
    }

    fn program(self) -> &'static str {
        match self {
            Self::Chromium => "chromium",
            Self::Firefox => "firefox-esr",
        }
    }

    /// The command that starts it without a window, with a profile in the workspace.
    fn command(self, workspace: &Workspace) -> Command {
        let mut command = Command::new(self.program());
        let profile = workspace.path(self.program());
        match self {
            Self::Chromium => {
                command.args([
                    "--headless",
                    "--disable-gpu",
                    "--disable-quic",
                    "--no-first-run",
                    "--disable-sync",
                ]);
                command.args([
                    "--disable-background-networking",
                    "--disable-component-update",
                ]);
                command.args([
                    "--allow-file-access-from-files",
                    "--enable-logging=stderr",
                    "--window-size=1300,900",
                ]);
                if rustix::process::geteuid().is_root() {
                    command.arg("--no-sandbox");
                }
                command.arg(format!("--user-data-dir={}", profile.display()));
            }
            Self::Firefox => {
                workspace.write(&format!("{}/user.js", self.program()), FIREFOX_SETTINGS);
                command
                    .args(["--headless", "--offline", "--no-remote", "--profile"])
                    .arg(&profile)
                    .env("HOME", &profile);
            }
        }

        command
    }

    /// Starts it on `driver.html`, with all that it prints in one pipe.
    fn start(self, workspace: &Workspace, output: std::io::PipeWriter) -> Child {
        let mut command = self.command(workspace);
        command.arg(format!(
            "file://{}",
            workspace.path("driver.html").display()
        ));
        command
            .stdin(Stdio::null())
            .stderr(output.try_clone().unwrap())
            .stdout(output)
            .spawn()
            .unwrap()
    }

    /// Opens the page, runs the body of an async function beside it, and gives what that returns.
    pub fn evaluate(self, workspace: &Workspace, page: &str, script: &str) -> Value {
        let driver = format!(
            "<meta charset=utf-8><iframe style='width: 1200px; height: 600px; border: 0'></iframe><script>
            (async () => {{ {HELPERS} await visit({page:?}); {script} }})().catch(String).then((value) => {{
                (window.dump ?? console.log)(['', JSON.stringify(value), '\\n'].join('RE' + 'SULT'));
            }})</script>"
        );
        workspace.write("driver.html", driver);

        let (reader, writer) = std::io::pipe().unwrap();
        let mut browser = self.start(workspace, writer);
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            for line in BufReader::new(reader).lines().map_while(Result::ok) {
                if let Some(result) = line.split("RESULT").nth(1) {
                    let _ = sender.send(result.to_owned());
                }
            }
        });

        let result = receiver.recv_timeout(TIMEOUT);
        // A browser that is asked to end takes its other processes along.
        rustix::process::kill_process(
            rustix::process::Pid::from_child(&browser),
            rustix::process::Signal::TERM,
        )
        .unwrap();
        browser.wait().unwrap();

        let result = result.unwrap_or_else(|_| panic!("{self:?} gave no result"));
        serde_json::from_str(&result).unwrap()
    }
}

/// [`Browser::evaluate`] in Chromium.
pub fn evaluate(workspace: &Workspace, page: &str, script: &str) -> Value {
    Browser::Chromium.evaluate(workspace, page, script)
}

/// The text of each sheet of a page, as Chromium prints it. This needs `pdftotext`.
pub fn printed_sheets(workspace: &Workspace, page: &str) -> Vec<String> {
    let pdf = workspace.path("printed.pdf");
    let printing = Browser::Chromium
        .command(workspace)
        .arg(format!("--print-to-pdf={}", pdf.display()))
        .arg(format!("file://{}", workspace.path(page).display()))
        .output()
        .unwrap();
    assert!(printing.status.success(), "{printing:?}");

    let reading = Command::new("pdftotext").arg(pdf).arg("-").output();
    let text = String::from_utf8(reading.unwrap().stdout).unwrap();
    text.split('\u{c}').map(String::from).collect()
}
