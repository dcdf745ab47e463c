//! Turns lines that start with two vertices into a connected graph.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::chance::{one_in, one_of};
use super::format::{Count, Part};
use super::writer::{REDRAWS, Writer};

/// One graph in this many that is written afresh, and is no tree, is left as it was drawn.
const STAYS_UNCONNECTED: u8 = 4;
/// One edge in this many has its greater vertex first, if the tests have both orders.
const EDGE_FALLS: u8 = 4;

impl Writer<'_> {
    /// Makes a connected graph of lines that start with two vertices, which most such problems ask for.
    pub(super) fn connect(&mut self, part: &Part, columns: &mut [Vec<Vec<u8>>]) {
        let [from, to, ..] = columns else { return };
        let ends = &self.fields[part.first..part.first + 2];
        let mut ceilings = ends[1].ceilings.iter();
        let Some(&(scalar, offset)) =
            ceilings.find(|(scalar, _)| ends[0].ceilings.iter().any(|(other, _)| other == scalar))
        else {
            return;
        };

        let first = ends[0].low.min(ends[1].low);
        let last = self.values[scalar][0] + offset;
        let is_tree = part.lines == Count::Field(scalar, -1);
        let is_graph = part.lines != Count::One && (0..=1).contains(&first) && last > first;
        let is_wanted = is_tree || (self.base.is_none() && !one_in(STAYS_UNCONNECTED, self.rng));
        if !is_graph || !is_wanted {
            return;
        }

        let has_seen = |order| ends[1].orders.iter().any(|(_, seen)| seen.contains(&order));
        let may_rise = has_seen(Ordering::Greater);
        let may_fall = has_seen(Ordering::Less);

        // How far back a parent may be: this gives a path, a thin tree, or any tree.
        let reach = one_of([1, 2, last], self.rng);
        let mut used = HashSet::new();
        for (line, (from, to)) in from.iter_mut().zip(to).enumerate() {
            let mut child = first + line as i128 + 1;
            let mut parent = (child - self.rng.i128(1..=reach)).max(first);
            for _ in 0..REDRAWS {
                if child <= last && used.insert((parent, child)) {
                    break;
                }
                child = self.rng.i128(first + 1..=last);
                parent = self.rng.i128(first..child);
            }
            *from = parent.to_string().into();
            *to = child.to_string().into();
            if may_fall && (!may_rise || one_in(EDGE_FALLS, self.rng)) {
                std::mem::swap(from, to);
            }
        }
    }
}
