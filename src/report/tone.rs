//! Whether a phrase is good or bad news.

/// The kind of a phrase, which each format turns into its own colour.
#[derive(Clone, Copy, Debug)]
pub enum Tone {
    Plain,
    Good,
    Bad,
    Doubtful,
}

impl Tone {
    /// Its class on a page.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Doubtful => "doubtful",
        }
    }

    /// What comes before a phrase in Markdown, which has no colours.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Good => "✅ ",
            Self::Bad => "❌ ",
            Self::Doubtful => "⚠️ ",
        }
    }
}
