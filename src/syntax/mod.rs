//! Source text as tokens and trees. No other module parses a programming language.
//!
//! Every language has tokens, which serve for what a compiler also settles word by word, such as
//! comments and imports. They take linear time and exist for any text. C, C++, Java and Python also
//! have trees, from tree-sitter, which serve for what a source defines.

mod annotations;
pub mod c;
mod code;
pub mod csharp;
mod dead;
mod defined_names;
mod definition_spans;
pub mod endings;
mod family;
mod functions;
pub mod io_files;
pub mod ipython;
pub mod java;
pub mod mutation;
mod nesting;
mod noise;
mod outline;
pub mod paths;
pub mod printing;
mod problem_marks;
pub mod python;
mod reach;
pub mod rust;
pub mod stream;
mod tokens;
mod tree;

pub use code::{Code, Definitions};
pub use defined_names::defined_names;
pub use family::Family;
pub use functions::{Function, functions};
pub use outline::{comments, definitions, has_main, libraries, local_imports, uses_test_framework};
pub use problem_marks::ProblemMarks;
