//! How deeply tokens are nested, in brackets or by indentation.

use super::tokens::Token;

/// The number of blanks before the first token of a line.
pub fn indentation(text: &str, first: &Token) -> usize {
    let before = text[..first.start].bytes().rev();
    before.take_while(|byte| b" \t".contains(byte)).count()
}

/// By how much a token changes the depth of brackets.
pub fn nesting(token: &Token) -> isize {
    match token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// How many tokens come before the end of the brackets around them, or before the first place
/// outside further brackets at which `stops`.
pub fn length_until(tokens: &[Token], stops: impl Fn(&[Token]) -> bool) -> usize {
    let mut depth = 0;
    for (position, token) in tokens.iter().enumerate() {
        if depth == 0 && (nesting(token) < 0 || stops(&tokens[position..])) {
            return position;
        }
        depth += nesting(token);
    }
    tokens.len()
}
