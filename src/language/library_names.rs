//! The names of the libraries that programs commonly use, so that a typo in one is noticed.

use crate::syntax::Family;

const HEADERS: &str = "assert.h complex.h ctype.h errno.h float.h inttypes.h limits.h locale.h \
    math.h pthread.h signal.h stdarg.h stdbit.h stdbool.h stddef.h stdint.h stdio.h stdlib.h \
    string.h strings.h threads.h time.h unistd.h wchar.h algorithm array bitset cassert cctype \
    cfloat chrono climits cmath complex cstddef cstdint cstdio cstdlib cstring ctime deque \
    expected filesystem flat_map flat_set format fstream functional generator iomanip iostream \
    istream iterator limits list map memory numeric optional ostream print queue random ranges \
    regex set span sstream stack stdexcept string thread tuple unordered_map unordered_set \
    utility vector bits/stdc++.h";
const PYTHON: &str = "argparse array bisect cmath collections copy csv dataclasses datetime \
    decimal enum fractions functools heapq itertools json math operator os pathlib queue random \
    statistics string sys time tkinter turtle typing unittest";
const NODE: &str = "assert events path process readline stream util";
const JAVA: &str = "java.io java.lang java.math java.text java.time java.util";
const RUST: &str = "std cmp collections env fmt fs io iter mem ops process str";
const GO: &str = "bufio bytes errors fmt maps math slices sort strconv strings time";
const CSHARP: &str = "System";

/// Libraries that may be included in quotes, or whose names are near another name.
const WELL_KNOWN: &str = "atcoder boost bson catch.hpp catch2 conio.h cs50.h cunit doctest.h \
    eigen gmock gmp.h gmpxx.h gtest matplotlib numba numpy opencv2 pandas path pytest scipy sympy \
    sys torch ujson windows.h";

fn standard_names(family: Family) -> impl Iterator<Item = &'static str> {
    let names = match family {
        Family::C | Family::Cpp => HEADERS,
        Family::Python => PYTHON,
        Family::JavaScript => NODE,
        Family::Java => JAVA,
        Family::Rust => RUST,
        Family::Go => GO,
        Family::CSharp => CSHARP,
        Family::Kotlin | Family::Shell | Family::Other => "",
    };
    names.split_whitespace()
}

pub fn is_standard(name: &str, family: Family) -> bool {
    standard_names(family).any(|standard| standard == name)
}

/// Whether it is a library that does not come with its language, or a path into one.
pub fn is_well_known(name: &str) -> bool {
    let top = name.split('/').next().unwrap_or_default();
    WELL_KNOWN.split_whitespace().any(|known| known == top)
}

/// Whether it is one typo away from the name of a standard library, and names no library itself.
pub fn is_misspelt(name: &str, family: Family) -> bool {
    !is_standard(name, family)
        && !is_well_known(name)
        && standard_names(family).any(|standard| is_one_typo_from(name, standard))
}

/// Whether a character is added, left out or changed, or two have changed places. Nearly anything
/// is that close to a name of two characters.
pub fn is_one_typo_from(typed: &str, meant: &str) -> bool {
    if typed == meant || meant.len() < 3 {
        return false;
    }

    let pairs = typed.bytes().zip(meant.bytes());
    let same = pairs.take_while(|(one, other)| one == other).count();
    match (&typed.as_bytes()[same..], &meant.as_bytes()[same..]) {
        ([_, rest @ ..], meant) if rest == meant => true,
        (typed, [_, rest @ ..]) if typed == rest => true,
        ([_, typed @ ..], [_, meant @ ..]) if typed == meant => true,
        ([a, b, typed @ ..], [c, d, meant @ ..]) => a == d && b == c && typed == meant,
        _ => false,
    }
}
