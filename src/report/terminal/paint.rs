//! Colours. Every text that passes through here has its control characters escaped.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::model::Verdict;
use crate::report::tone::Tone;
use crate::text::visible;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARN: Style = AnsiColor::Yellow.on_default();

pub fn paint(style: Style, text: impl AsRef<str>) -> String {
    format!("{style}{}{style:#}", visible(text.as_ref()))
}

pub fn line(style: Style, text: impl AsRef<str>) -> String {
    paint(style, text) + "\n"
}

/// A line with a name, and some facts about what it names.
pub fn heading(name: &str, facts: impl AsRef<str>) -> String {
    format!("{}  {}", paint(BOLD, name), line(DIM, facts))
}

/// The width of the column that holds these texts.
pub fn widest<'a>(texts: impl IntoIterator<Item = &'a str>) -> usize {
    let widths = texts.into_iter().map(|text| visible(text).width());
    widths.max().unwrap_or(0)
}

pub fn padded(text: &str, width: usize) -> String {
    let text = visible(text);
    let padding = " ".repeat(width.saturating_sub(text.width()));
    text + &padding
}

pub fn verdict(verdict: Verdict, width: usize) -> String {
    let style = verdict_style(verdict);
    let style = if verdict == Verdict::Skip {
        style
    } else {
        style.bold()
    };
    paint(style, format!("{verdict:width$}"))
}

/// The verdict in words, such as "wrong answer".
pub fn meaning(verdict: Verdict) -> String {
    paint(verdict_style(verdict).bold(), verdict.meaning())
}

pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Wa => BAD,
        Verdict::Tle | Verdict::Mle | Verdict::Ole => WARN,
        Verdict::Rte | Verdict::Ce => AnsiColor::Magenta.on_default(),
        Verdict::Je => BAD.invert(),
        Verdict::Skip => DIM,
    }
}

pub fn tone_style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => PLAIN,
        Tone::Good => GOOD,
        Tone::Bad => BAD,
        Tone::Doubtful => WARN,
    }
}
