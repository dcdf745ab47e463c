//! The error that reading a program's files can end in.

/// The reason why a file or folder cannot be built as a program.
#[derive(Debug, thiserror::Error)]
pub enum ProjectError {
    #[error("it has no source file in a known language")]
    UnknownLanguage,
    #[error("{0}")]
    Unusable(String),
    /// A breach of one of the problem's rules.
    #[error("{0}")]
    Forbidden(String),
}
