//! The error that reading a program's files can end in.

#[derive(Debug, thiserror::Error)]
pub enum ProjectError {
    #[error("it has no source file in a known language")]
    UnknownLanguage,
    #[error("{0}")]
    Unusable(String),
    /// It breaks a rule of the problem.
    #[error("{0}")]
    Forbidden(String),
}
