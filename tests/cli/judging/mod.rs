//! Finding problems, building solutions, comparing output, and what the terminal shows.
