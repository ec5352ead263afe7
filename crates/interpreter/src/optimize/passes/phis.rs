//! Phis.

use classfile::ElementType;
use steps::Value;

use crate::optimize::graph::{Definition, Graph};

fn all_phis(graph: &Graph) -> Vec<Value> {
    graph.labels().flat_map(|block| graph[block].phis.iter().copied()).collect()
}

/// Replaces each phi that can only ever have one value by that value.
pub(super) fn remove_needless(graph: &mut Graph) {
    let phis = all_phis(graph);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &phi in &phis {
            let Definition::Phi(inputs) = &graph[phi].definition else { continue };
            let mut others = inputs.iter().map(|&input| graph.resolve(input)).filter(|&input| input != phi);
            if let Some(only) = others.next().filter(|&first| others.all(|other| other == first)) {
                graph[phi].definition = Definition::Same(only);
                has_changed = true;
            }
        }
    }
    graph.tidy();
}

/// Says of each phi that can hold an object that it is a reference.
pub(super) fn find_references(graph: &mut Graph) {
    let phis = all_phis(graph);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &phi in &phis {
            let is_reference = |value: &Value| graph[*value].result == Some(ElementType::Reference);
            if matches!(&graph[phi].definition, Definition::Phi(inputs) if !is_reference(&phi) && inputs.iter().any(is_reference))
            {
                graph[phi].result = Some(ElementType::Reference);
                has_changed = true;
            }
        }
    }
}
