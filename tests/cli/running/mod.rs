//! Limits and isolation.
