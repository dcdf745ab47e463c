//! Recognises an error that comes from a part of the standard library which this host's Python or
//! Java is too old to have. Any other unknown name is the program's mistake.

use std::sync::LazyLock;

use regex_lite::Regex;

/// Modules or classes, and the names that they have gained.
type Additions = [(&'static str, &'static str)];

/// The names from Python 3.10 to 3.14 that a course may use. Each owner is spelled as in the error.
const PYTHON: &Additions = &[
    ("Counter", "total"),
    ("decimal.Decimal Decimal float complex", "from_number"),
    ("Fraction", "from_number is_integer"),
    (
        "Path PosixPath",
        "copy copy_into from_uri full_match hardlink_to move move_into walk",
    ),
    ("array.array", "clear"),
    (
        "builtins",
        "BaseExceptionGroup ExceptionGroup PythonFinalizationError aiter anext",
    ),
    (
        "calendar",
        "Day Month JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER",
    ),
    ("contextlib", "aclosing chdir"),
    ("copy", "replace"),
    ("csv", "QUOTE_NOTNULL QUOTE_STRINGS"),
    ("dataclasses", "KW_ONLY"),
    ("datetime", "UTC"),
    ("datetime.date datetime.time", "strptime"),
    (
        "enum",
        "EnumDict EnumType ReprEnum StrEnum global_enum member nonmember verify",
    ),
    ("functools", "Placeholder"),
    ("glob", "translate"),
    (
        "heapq",
        "heapify_max heappop_max heappush_max heappushpop_max heapreplace_max",
    ),
    ("int", "bit_count is_integer"),
    ("itertools", "batched pairwise"),
    ("math", "cbrt exp2 fma sumprod"),
    ("operator", "call is_none is_not_none"),
    ("posixpath", "isjunction splitroot"),
    ("queue", "ShutDown"),
    ("random Random", "binomialvariate"),
    ("re", "NOFLAG PatternError"),
    (
        "statistics",
        "correlation covariance kde kde_random linear_regression",
    ),
    ("sys", "exception orig_argv stdlib_module_names"),
    (
        "typing",
        "Concatenate LiteralString Never NoDefault NotRequired ParamSpec ReadOnly Required Self \
         TypeAlias TypeAliasType TypeGuard TypeIs TypeVarTuple Unpack assert_never assert_type \
         dataclass_transform override reveal_type",
    ),
    ("warnings", "deprecated"),
];

/// The same from Java 18 to 25.
const JAVA: &Additions = &[
    ("BigDecimal", "TWO"),
    ("BigInteger", "parallelMultiply"),
    ("BufferedReader Reader", "readAllAsString readAllLines"),
    ("Character", "isEmoji"),
    ("Duration", "isPositive"),
    (
        "Executors",
        "newThreadPerTaskExecutor newVirtualThreadPerTaskExecutor",
    ),
    (
        "HashMap HashSet LinkedHashMap LinkedHashSet",
        "newHashMap newHashSet newLinkedHashMap newLinkedHashSet",
    ),
    ("Integer Long", "compress expand"),
    (
        "LinkedHashMap NavigableMap SortedMap TreeMap",
        "firstEntry lastEntry pollFirstEntry pollLastEntry putFirst putLast sequencedEntrySet \
         sequencedKeySet sequencedValues",
    ),
    (
        "ArrayList LinkedHashSet List NavigableSet SortedSet Stack TreeSet Vector",
        "addFirst addLast",
    ),
    ("Locale", "of"),
    ("Matcher Pattern", "hasMatch namedGroups"),
    (
        "Math StrictMath",
        "TAU ceilDiv ceilDivExact ceilMod clamp divideExact floorDivExact powExact \
         unsignedMultiplyExact unsignedMultiplyHigh unsignedPowExact",
    ),
    ("Pattern String", "splitWithDelimiters"),
    ("Stream", "gather"),
    ("StringBuffer StringBuilder", "repeat"),
    (
        "Thread",
        "isVirtual ofPlatform ofVirtual startVirtualThread threadId",
    ),
];

static IN_PYTHON: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        r"'(?<owner>[\w.]+)'(?: object)? has no attribute '(?<name>\w+)'",
        r"cannot import name '(?<name>\w+)' from '(?<owner>[\w.]+)'",
        r"name '(?<name>\w+)' is not defined",
    ]
    .map(|pattern| Regex::new(pattern).expect("the pattern is tested"))
});

static IN_JAVA: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"symbol: +(?:method|variable) (?<name>\w+).*\n",
        r" *location: (?:class|interface|variable \w+ of type) (?:\w+\.)*(?<owner>\w+)"
    );
    Regex::new(pattern).expect("the pattern is tested")
});

/// The newer name, such as `math.sumprod`, that a line of Python's stderr says is missing.
pub fn python_name(line: &str) -> Option<String> {
    let found = IN_PYTHON
        .iter()
        .find_map(|pattern| pattern.captures(line))?;
    let owner = found.name("owner").map_or("builtins", |it| it.as_str());
    addition(PYTHON, owner, &found["name"])
}

/// The same for the message of `javac`.
pub fn java_name(message: &str) -> Option<String> {
    let mut missing = IN_JAVA.captures_iter(message);
    missing.find_map(|found| addition(JAVA, &found["owner"], &found["name"]))
}

fn addition(table: &Additions, owner: &str, name: &str) -> Option<String> {
    let has = |words: &str, word| words.split(' ').any(|known| known == word);
    let is_newer = table
        .iter()
        .any(|(owners, names)| has(owners, owner) && has(names, name));
    is_newer.then(|| format!("{owner}.{name}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_name_is_told_from_a_wrong_one() {
        for (line, expected) in [
            ("module 'math' has no attribute 'sumprod'", "math.sumprod"),
            ("module 'math' has no attribute 'squareroot'", ""),
            (
                "'int' object has no attribute 'is_integer'",
                "int.is_integer",
            ),
            ("'str' object has no attribute 'is_integer'", ""),
            (
                "cannot import name 'batched' from 'itertools' (a)",
                "itertools.batched",
            ),
            (
                "type object 'decimal.Decimal' has no attribute 'from_number'",
                "decimal.Decimal.from_number",
            ),
            ("name 'anext' is not defined", "builtins.anext"),
            ("name 'batched' is not defined", ""),
        ] {
            assert_eq!(python_name(line).unwrap_or_default(), expected, "{line}");
        }

        for (symbol, location, expected) in [
            ("method clamp(int,int,int)", "class Math", "Math.clamp"),
            ("method clamp(int,int,int)", "class Main", ""),
            (
                "method addFirst(int)",
                "variable a of type List<Integer>",
                "List.addFirst",
            ),
            ("variable TAU", "class java.lang.Math", "Math.TAU"),
            ("method sqroot(int)", "class Math", ""),
        ] {
            let message = format!("  symbol:   {symbol}\n  location: {location}");
            assert_eq!(
                java_name(&message).unwrap_or_default(),
                expected,
                "{message}"
            );
        }
    }
}
