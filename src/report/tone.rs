//! Whether a phrase is good or bad news.

/// The kind of a phrase, which each format turns into its own colour.
#[derive(Clone, Copy, Debug)]
pub enum Tone {
    Plain,
    Good,
    Bad,
    Doubtful,
}
