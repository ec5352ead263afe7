//! Guessing what a mistyped name was meant to be.

/// The candidate that is closest to `typed`, whatever their letter case, if any is close enough to be a slip.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let tolerance = (typed.len() / 4).clamp(1, 4);
    let near = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(typed.len()) <= tolerance);
    let distances = near.map(|candidate| (strsim::osa_distance(&typed, &candidate.to_lowercase()), candidate));
    distances.filter(|&(distance, _)| distance <= tolerance).min_by_key(|&(distance, _)| distance).map(|(_, best)| best)
}
