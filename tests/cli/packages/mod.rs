//! Contest packages, interaction, scoring, and `verify`.
