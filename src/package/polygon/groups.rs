//! A testset's groups, with their points and dependencies.

use roxmltree::Node;

use super::xml::{Reader, all};
use crate::model::{Aggregation, Diagnostic, Group, Item, Package, Scoring};

impl<'a> Reader<'a> {
    pub fn read_groups(
        &self,
        testset: Node<'a, 'a>,
        described: &[Node],
        problem: &mut Package,
    ) -> Result<(), Diagnostic> {
        let declared = all(testset, "groups/group");

        let root = sort_into_groups(described, problem);

        for index in 1..problem.groups.len() {
            let sum = total(&problem.groups[index].items, problem);
            problem.groups[index].max_score = Some(sum);

            let Some(&node) = declared
                .iter()
                .find(|node| node.attribute("name") == Some(&problem.groups[index].name))
            else {
                continue;
            };
            self.read_dependencies(node, index, problem)?;
            self.read_policy(node, index, sum, problem)?;
        }

        let best = total(&root, problem);
        problem.scoring = (best > 0.0).then_some(Scoring {
            best: Some(best),
            lower_is_better: false,
        });
        problem.groups[0].items = root;
        Ok(())
    }

    fn read_dependencies(
        &self,
        node: Node<'a, 'a>,
        index: usize,
        problem: &mut Package,
    ) -> Result<(), Diagnostic> {
        for dependency in all(node, "dependencies/dependency") {
            let earlier = (1..index)
                .find(|&other| dependency.attribute("group") == Some(&problem.groups[other].name));
            let refusal = || {
                self.fault(
                    dependency,
                    "a group can depend only on one whose tests come earlier",
                )
            };
            problem.groups[index]
                .requires
                .push(earlier.ok_or_else(refusal)?);
        }
        Ok(())
    }

    /// `sum` is that of the points of the group's tests.
    fn read_policy(
        &self,
        node: Node,
        index: usize,
        sum: f64,
        problem: &mut Package,
    ) -> Result<(), Diagnostic> {
        match node.attribute("points-policy") {
            None | Some("each-test") => {}
            Some("complete-group") => {
                let points = self
                    .points(node)?
                    .filter(|&points| points > 0.0)
                    .unwrap_or(sum);
                let group = &mut problem.groups[index];
                group.aggregation = Aggregation::Min;
                group.stops_at_failure = true;
                group.max_score = Some(points);
                for test in group.tests() {
                    problem.tests[test].points.accepted = points;
                }
            }
            Some(other) => {
                return Err(self.fault(
                    node,
                    format!("the points policy `{other}` is not supported"),
                ));
            }
        }
        Ok(())
    }
}

/// Adds the groups that the tests name. Gives the items of the root group.
fn sort_into_groups(described: &[Node], problem: &mut Package) -> Vec<Item> {
    let mut root = Vec::new();
    for index in 0..problem.tests.len() {
        let Some(name) = described
            .get(index)
            .and_then(|node| node.attribute("group"))
        else {
            root.push(Item::Test(index));
            continue;
        };

        let known = problem
            .groups
            .iter()
            .skip(1)
            .position(|group| group.name == name);
        let group = match known {
            Some(position) => position + 1,
            None => {
                let group = problem.groups.len();
                root.push(Item::Group(group));
                problem.groups.push(Group {
                    name: name.into(),
                    ..Group::default()
                });
                group
            }
        };
        problem.groups[group].items.push(Item::Test(index));
    }
    root
}

/// The most points that the items can earn together.
fn total(items: &[Item], problem: &Package) -> f64 {
    let most = |item: &Item| match *item {
        Item::Test(test) => problem.tests[test].points.accepted,
        Item::Group(group) => problem.groups[group].max_score.unwrap_or(0.0),
    };
    items.iter().map(most).sum()
}
