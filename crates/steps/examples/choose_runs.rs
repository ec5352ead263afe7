//! Chooses which runs of steps to fuse, from one file of counts for each workload, and prints them one to a line.
//!
//! It cuts every counted sequence into the runs chosen so far, as the interpreter would, adds the joins of two
//! neighbours that would save the most dispatches, and repeats. A saving counts by the square root of its share of
//! its workload, so a run that helps many programs a little beats one that helps a single program a lot.

use std::collections::{HashMap, HashSet};

const LONGEST_RUN: usize = 6;
const ADDED_PER_ROUND: usize = 16;

type Steps = Vec<u16>;
/// Each sequence of steps, with its count as a share of all the workload's steps.
type Workload = Vec<(Steps, f64)>;

fn read(path: &str, names: &mut Vec<String>) -> Workload {
    let mut numbers: HashMap<String, u16> = HashMap::new();
    let mut number = |path: &str| {
        *numbers.entry(path.into()).or_insert_with(|| {
            let name = without_modules(path);
            names.iter().position(|known| *known == name).unwrap_or_else(|| {
                names.push(name);
                names.len() - 1
            }) as u16
        })
    };
    let text = std::fs::read_to_string(path).expect("the counts can be read");
    let lines = text.lines().filter_map(|line| line.split_once('\t'));
    let counted: Workload = lines
        .map(|(count, steps)| (steps.split('\t').map(&mut number).collect(), count.parse().unwrap_or(0.0)))
        .collect();
    let total: f64 = counted.iter().map(|(steps, count)| steps.len() as f64 * count).sum();
    counted.into_iter().map(|(steps, count)| (steps, count / total)).filter(|&(_, share)| share > 1e-6).collect()
}

/// `a::B<c::D>` becomes `B<D>`.
fn without_modules(path: &str) -> String {
    path.split_inclusive(['<', ' ', '[']).map(|part| part.rsplit("::").next().unwrap_or(part)).collect()
}

/// Cuts a sequence into the longest chosen runs, and single steps.
fn cut<'a>(mut steps: &'a [u16], chosen: &HashSet<Steps>) -> Vec<&'a [u16]> {
    let mut pieces = Vec::new();
    while !steps.is_empty() {
        let length = (2..=steps.len().min(LONGEST_RUN)).rfind(|&length| chosen.contains(&steps[..length]));
        pieces.extend(steps.split_off(..length.unwrap_or(1)));
    }
    pieces
}

/// The runs that `found` picks from each cut sequence, best first.
fn ranked(workloads: &[Workload], chosen: &HashSet<Steps>, found: impl Fn(&[&[u16]]) -> Vec<Steps>) -> Vec<Steps> {
    let mut scores: HashMap<Steps, f64> = HashMap::new();
    for workload in workloads {
        let mut shares: HashMap<Steps, f64> = HashMap::new();
        for (steps, share) in workload {
            found(&cut(steps, chosen)).into_iter().for_each(|run| *shares.entry(run).or_default() += share);
        }
        shares.into_iter().for_each(|(run, share)| *scores.entry(run).or_default() += share.sqrt());
    }
    let mut runs: Vec<_> = scores.into_iter().collect();
    runs.sort_by(|left, right| right.1.total_cmp(&left.1).then_with(|| left.0.cmp(&right.0)));
    runs.into_iter().map(|(run, _)| run).collect()
}

fn main() {
    let mut arguments = std::env::args().skip(1);
    let wanted: usize =
        arguments.next().and_then(|count| count.parse().ok()).expect("usage: choose_runs COUNT FILE...");
    let (paths, mut names) = (arguments.collect::<Vec<_>>(), Vec::new());
    let workloads: Vec<Workload> = paths.iter().map(|path| read(path, &mut names)).collect();
    let joins =
        |pieces: &[&[u16]]| pieces.windows(2).map(<[_]>::concat).filter(|run| run.len() <= LONGEST_RUN).collect();
    let used = |pieces: &[&[u16]]| pieces.iter().filter(|run| run.len() > 1).map(|run| run.to_vec()).collect();
    let mut chosen = HashSet::new();
    // Longer runs make some earlier choices useless, so more are chosen than are kept.
    for _ in 0..wanted * 5 / 4 / ADDED_PER_ROUND {
        chosen.extend(ranked(&workloads, &chosen, joins).into_iter().take(ADDED_PER_ROUND));
    }
    let mut kept = ranked(&workloads, &chosen, used);
    kept.truncate(wanted);
    for run in &kept {
        println!("    [{}]", run.iter().map(|&step| &*names[usize::from(step)]).collect::<Vec<_>>().join(", "));
    }
    let kept = kept.into_iter().collect();
    for (path, workload) in paths.iter().zip(&workloads) {
        let dispatches: f64 = workload.iter().map(|(steps, share)| cut(steps, &kept).len() as f64 * share).sum();
        eprintln!("{dispatches:.2} dispatches a step: {path}");
    }
}
