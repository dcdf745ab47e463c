use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use super::*;
use crate::model::Mistake;

/// The changed lines that show a mistake.
fn changed(source: &str, family: Family, mistake: Mistake) -> Vec<String> {
    let code = Code::new(source.as_bytes(), family);
    let all = mutations(&code, &[]).unwrap().into_iter();
    let of_kind = all.filter(|mutation| mutation.mistake == mistake);
    of_kind.map(|it| it.shown(&code, "").changed).collect()
}

#[test]
fn each_mistake_is_made() {
    use Mistake::*;
    for (line, mistake, expected) in [
        ("x = a < b;", Boundary, &["x = a <= b;"][..]),
        (
            "if (!n) return 0;",
            DroppedBranch,
            &["if (false) return 0;"],
        ),
        ("x = 1LL * a * b;", NarrowerType, &["x = 1 * a * b;"]),
        ("x = (long long) a * b;", NarrowerType, &["x = a * b;"]),
        ("long long x;", NarrowerType, &["int x;"]),
        ("x = a[i - 1];", OffByOne, &["x = a[i];"]),
        ("x = a && b;", DroppedCondition, &["x = a;", "x = b;"]),
        ("seen.clear();", DroppedStatement, &[";"]),
        ("x = a > b;", OffByOne, &["x = a > b + 1;"]),
        ("while (a > b) f();", OffByOne, &[]),
        ("x = a >= b;", WrongOperator, &["x = a == b;"]),
        ("while (a >= b) f();", WrongOperator, &[]),
        ("while (a) f();", EarlyExit, &["if (a) f();"]),
        ("if (b) while (a) f(); else g();", EarlyExit, &[]),
        ("if (b) for (;;) while (a) f(); else g();", EarlyExit, &[]),
        ("while (a) continue;", EarlyExit, &["while (a) break;"]),
        (
            "for (;;) if (a) f();",
            EarlyExit,
            &["for (;;) if (a) { f(); break; }"],
        ),
        ("if (a) f();", EarlyExit, &[]),
        ("while (true) f();", EarlyExit, &[]),
        ("seen[a]++;", Overwriting, &["seen[a] = 1;"]),
        ("x |= a;", Overwriting, &["x = a;"]),
        (
            "x = a < EPS;",
            WrongTolerance,
            &["x = a < 0.0;", "x = a < 1e-3;"],
        ),
        (
            "x = a < -1e-9;",
            WrongTolerance,
            &["x = a < 0.0;", "x = a < -1e-3;"],
        ),
        ("x = max(a, (long long) b);", NarrowerType, &[]),
        ("int best = INT_MIN;", InitialValue, &["int best = 0;"]),
        (
            "x = (a + m) % m;",
            MissingModulo,
            &["x = (a + m);", "x = (a) % m;"],
        ),
        ("x = 1e18;", SmallInfinity, &["x = 1000000000;"]),
        ("x = -1e18;", SmallInfinity, &["x = -1000000000;"]),
        ("const long long MOD = 1784831789;", SmallInfinity, &[]),
        ("const long long INF = 1e18;", NarrowerType, &[]),
        ("x = a[0];", OffByOne, &["x = a[1];"]),
        ("if (a % b == 0) return 0;", MissingModulo, &[]),
        ("(x += a) %= m;", MissingModulo, &["(x += a);"]),
        ("x = i < n ? m : 0;", WrongVariable, &["x = i < m ? m : 0;"]),
        ("x = i < n;", WrongVariable, &[]),
        ("x = 1e9 + 7;", SmallInfinity, &[]),
        ("int a[200005];", SmallerArray, &["int a[20000];"]),
        ("x = 2 * abs(a - b);", DroppedCall, &["x = 2 * (a - b);"]),
        (
            "x = std::min(a, b);",
            WrongOperator,
            &["x = std::max(a, b);"],
        ),
    ] {
        let source = format!("int main() {{\r\n  {line}\r\n}}\r\n");
        assert_eq!(changed(&source, Family::Cpp, mistake), expected, "{line}");
    }
}

#[test]
fn a_calculation_for_a_wide_variable_is_cut_to_an_int() {
    let source = "int main(long a, int b) {\na = a * b;\na += b - 1;\nb = b * 2;\na = b;\n}\n";
    let found = changed(source, Family::C, Mistake::NarrowerType);
    assert_eq!(
        found[1..],
        ["a = (int) (a * b);", "a = (int) (a + (b - 1));"]
    );
}

#[test]
fn a_product_within_an_expression_overflows() {
    let source = "int main(long a, int b) {\nreturn a * b > b * b;\n}\n";
    let found = changed(source, Family::C, Mistake::NarrowerType);
    assert_eq!(found[1..], ["return (long long) (int) (a * b) > b * b;"]);
}

#[test]
fn python_divides_with_floats() {
    let found = changed("print(a // b)", Family::Python, Mistake::NarrowerType);
    assert_eq!(found, ["print(int(a / b))"]);
}

/// No compiler sorts these out, so a broken one would count as caught by the tests.
#[test]
fn a_python_mutant_is_valid_python() {
    use Mistake::*;
    for (source, mistake, expected) in [
        ("x = max(*a, 0)", DroppedCall, &[][..]),
        ("x = max(a, key=f)", DroppedCall, &[]),
        ("x = range(*a)", OffByOne, &[]),
        ("while a:\n  if b: break", EarlyExit, &[]),
        ("for a in b:\n  if a: f()", EarlyExit, &["if a: f(); break"]),
        ("x = abs(y := a)", DroppedCall, &["x = (y := a)"]),
        ("x = 2 * abs(not a)", DroppedCall, &["x = 2 * (not a)"]),
        ("x = sorted(a\n.b())", DroppedCall, &["x = (a .b())"]),
    ] {
        let found = changed(source, Family::Python, mistake);
        assert_eq!(found, expected, "{source}");
    }
}

#[test]
fn a_type_is_narrowed_where_it_gets_its_name() {
    for (line, expected) in [
        ("typedef long long ll;", "typedef int ll;"),
        ("using ll = long long;", "using ll = int;"),
        ("#define ll long long", "#define ll int"),
    ] {
        let source = format!("{line}\nint main() {{\nll x;\n}}\n");
        let found = changed(&source, Family::Cpp, Mistake::NarrowerType);
        assert_eq!(found, [expected, "int x;"]);
    }
}

#[test]
fn what_is_not_part_of_the_algorithm_is_left_alone() {
    let source = "
        bool deeper(int a) { return a < 1; }
        bool unused(int a) { return deeper(a) < 2; }
        bool used(int a) { return a < 3; }
        int main() {
            assert(used(0) < 4);
            cerr << (a < 5);
        #ifdef LOCAL
            x = a < 6;
        #endif
        }";
    assert_eq!(
        changed(source, Family::Cpp, Mistake::Boundary),
        ["bool used(int a) { return a <= 3; }"]
    );
}

#[test]
fn a_function_that_only_a_driver_calls_is_mutated() {
    let code = Code::new(b"def solve(a):\n    return a < b\n", Family::Python);
    let driver = Code::new(b"print(solution.solve(1))", Family::Python);
    assert_eq!(mutations(&code, &[]).unwrap().len(), 0);
    assert_eq!(mutations(&code, &[driver]).unwrap().len(), 2);
}

#[test]
fn a_line_of_the_combined_source_leads_to_its_mutation() {
    let code = Code::new(b"int main() { return a < b || c; }", Family::C);
    let all = mutations(&code, &[]).unwrap();
    let numbered: Vec<_> = (1..).zip(&all).collect();
    let combined = combine(code.text().as_bytes(), Family::C, &numbered);

    let text = String::from_utf8_lossy(&combined.source);
    let line = text.lines().position(|it| it.contains("a <= b")).unwrap() + 1;
    let &[number] = combined.suspects_at(line) else {
        panic!("{text}");
    };
    assert_eq!(all[number - 1].mistake, Mistake::Boundary);
    assert!(combined.suspects_at(1).is_empty());
}

/// How the programs of a language are built and run, in the folder of their source.
struct Tools {
    family: Family,
    file: &'static str,
    build: &'static str,
    run: &'static str,
}

impl Tools {
    fn command(line: &str, folder: &Path) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(folder);
        command
    }

    fn build(&self, source: &[u8]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(self.file), source).unwrap();
        let built = Self::command(self.build, folder.path()).output().unwrap();
        let message = String::from_utf8_lossy(&built.stderr);
        assert!(built.status.success(), "{message}");
        folder
    }

    fn output(&self, folder: &Path, number: Option<usize>) -> String {
        let mut command = Self::command(&format!("ulimit -t 20; {}", self.run), folder);
        command.envs(number.map(|number| (VARIABLE, number.to_string())));
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    }

    /// Checks the combined program against each mutant by itself. No mutant may loop for ever.
    fn compare(&self, tool: &str, source: &str) {
        if Command::new(tool).arg("--version").output().is_err() {
            assert!(std::env::var_os("CI").is_none(), "{tool} is missing");
            eprintln!("skipped: {tool} is missing");
            return;
        }

        let code = Code::new(source.as_bytes(), self.family);
        let mut all = mutations(&code, &[]).unwrap();
        all.retain(|mutation| !mutation.needs_own_build());
        let numbered: Vec<_> = (1..).zip(&all).collect();
        let combined = self.build(&combine(source.as_bytes(), self.family, &numbered).source);

        let original = self.output(self.build(source.as_bytes()).path(), None);
        assert_eq!(self.output(combined.path(), None), original);

        let mut outputs = BTreeSet::new();
        for (number, mutation) in numbered {
            let alone = self.build(&mutation.applied(source.as_bytes()));
            let expected = self.output(alone.path(), None);
            let found = self.output(combined.path(), Some(number));
            assert_eq!(found, expected, "{:?}", mutation.shown(&code, ""));
            outputs.insert(expected);
        }
        assert!(outputs.len() > all.len() / 3, "{outputs:?}");
    }
}

#[test]
fn combined_c_behaves_as_each_mutant() {
    let tools = Tools {
        family: Family::C,
        file: "a.c",
        build: "cc -fwrapv a.c",
        run: "./a.out",
    };
    let source = "\u{feff}#include <stdio.h>
        #include <stdlib.h>
        int main(void) {
            int big = 100000, sum = 0;
            long long product = 1LL * big * big % 999983;
            for (int i = 0; i < 6; i++)
                if (i > 1 && i != 4) sum += abs(i - 3) + // a comment
                    i;
                else if (i) continue;
                else sum += 100;
            int steps = 0;
            while (steps++ < 2) big /= 10;
            printf(\"%d %lld %d\", sum, product, big);
        }";
    tools.compare("cc", source);
}

#[test]
fn combined_cpp_behaves_as_each_mutant() {
    let tools = Tools {
        family: Family::Cpp,
        file: "a.cpp",
        build: "g++ -fwrapv a.cpp",
        run: "./a.out",
    };
    let source = "#include <cstdio>
        #define rep(i, n) for (int i = 0; i < (n); i++)
        int main() {
            int sum = 0;
            auto add = [&](int x) { if (x >= 2) sum += x; };
            rep(i, 5) { add(i + 1); }
            printf(\"%d\", sum);
        }";
    tools.compare("g++", source);
}

#[test]
fn combined_java_behaves_as_each_mutant() {
    let tools = Tools {
        family: Family::Java,
        file: "A.java",
        build: "javac -J-XX:TieredStopAtLevel=1 A.java",
        run: "java A",
    };
    let source = "public class A {
        static int sum = 0;
        public static void main(String[] words) {
            if (words.length > sum) sum += 7;
            System.out.println(sum + 1L * Short.MAX_VALUE * Short.MAX_VALUE * Short.MAX_VALUE);
        }
    }";
    tools.compare("javac", source);
}

#[test]
fn combined_python_behaves_as_each_mutant() {
    let tools = Tools {
        family: Family::Python,
        file: "a.py",
        build: "true",
        run: "python3 a.py",
    };
    let source = "\u{feff}from __future__ import annotations\r
def main():\r
    for i in range(4):\r
        if 0 < i <= 2: continue\r
        print('é\\'', i)\r
if __name__ == '__main__':\r
    main()\r
";
    tools.compare("python3", source);
}
