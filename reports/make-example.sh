#!/bin/sh
# Grades a made-up class, whose work is copied from solutions/, and writes example.html and its picture.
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

# The picture shows the first wrong answer opened.
{ cat "$root/reports/example.html"; echo '<script>unfold(all.find(({ verdict }) => verdict === "WA"))</script>'; } >opened.html
[ "$(id -u)" = 0 ] && as_root=--no-sandbox
chromium --headless --disable-gpu --disable-background-networking --disable-component-update --no-first-run \
    --user-data-dir=profile --hide-scrollbars --window-size=1200,1620 ${as_root:-} \
    --screenshot="$root/docs/report.png" "file://$work/opened.html" 2>/dev/null
