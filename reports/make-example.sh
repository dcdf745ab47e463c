#!/bin/sh
# Grades a made-up class, whose work is copied from solutions/, and writes example.html and the docs' pictures.
# Needs accolade and chromium on the PATH.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$root/problems" .

hand_in() {
    mkdir -p "class/$1"
    cp "$root/solutions/$2" "class/$1/${2%%/*}.${2##*.}"
}
hand_in "Team Bishop" knights-journey/accepted/backtracking.rs
hand_in "Team Bishop" knights-tour/accepted/bitmask.rs
hand_in "Team Castle" knights-journey/wrong_answer/move_order.c
hand_in "Team Castle" knights-tour/accepted/plain_search.c
hand_in "Team Gambit" knights-journey/accepted/dead_ends.py
hand_in "Team Gambit" knights-tour/time_limit_exceeded/every_path.py
hand_in "Team Pawn" knights-journey/accepted/from_corner.c
hand_in "Team Pawn" knights-tour/wrong_answer/greedy.py
sed -i '0,/;$/s/;$//' "class/Team Pawn/knights-journey.c"
hand_in "Team Rook" knights-tour/run_time_error/unchecked_edges.rs

accolade run problems --submissions class -r "$root/reports/example.html" "$@"

# picture PAGE WIDTH,HEIGHT NAME
picture() {
    [ "$(id -u)" = 0 ] && as_root=--no-sandbox
    chromium --headless --disable-gpu --disable-background-networking --disable-component-update --no-first-run \
        --user-data-dir=profile --hide-scrollbars --window-size="$2" ${as_root:-} \
        --screenshot="$root/docs/$3" "file://$work/$1" 2>/dev/null
}

# The report, with the first wrong answer opened.
{ cat "$root/reports/example.html"; echo '<script>unfold(all.find(({ verdict }) => verdict === "WA"))</script>'; } >opened.html
picture opened.html 1200,1620 report.png

# The README's first command, with each of the terminal's styles as a class.
cp -r "$root/solutions" .
cat >terminal.html <<'EOF'
<meta charset="utf-8">
<style>
body { margin: 16px; background: #1b1e24; color: #dde; }
pre { font: 14px/1.3 "DejaVu Sans Mono", monospace; }
.s1 { font-weight: bold; } .s2 { opacity: 0.6; }
.s31 { color: #f77; } .s32 { color: #6d8; } .s33 { color: #ec6; } .s35 { color: #d9f; } .s36 { color: #6de; }
</style>
<pre>$ cargo run --release -- run
EOF
escape=$(printf '\033')
accolade run --color always | sed -E "s/&/\&amp;/g; s/</\&lt;/g
    s/${escape}\[0m/<\/span>/g
    s/${escape}\[([0-9]+)m${escape}\[([0-9]+)m/<span class='s\1 s\2'>/g
    s/${escape}\[([0-9]+)m/<span class=s\1>/g" >>terminal.html
picture terminal.html 980,560 knights.png
