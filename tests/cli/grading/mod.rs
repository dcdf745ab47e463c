//! Grading a class, and the report files.
