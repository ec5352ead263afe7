//! Runs one row on each VM in turn, checks that they agree, and takes medians.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use rjvm_testkit::{Outcome, Run, TempDir, difference, tempdir};

use crate::contender::Contender;

/// The median time and peak memory of one VM on one row.
pub struct Measurement {
    pub vm: Contender,
    pub milliseconds: f64,
    pub megabytes: f64,
}

/// The settings and the tally of a whole run.
pub struct Bench {
    /// The builds of rjvm that run every row. The one that is measured comes last.
    pub builds: Vec<Contender>,
    pub rounds: usize,
    pub rows_run: usize,
    pub rows_failed: usize,
    filters: Vec<String>,
    scratch: TempDir,
}

impl Bench {
    pub fn new(builds: Vec<Contender>, rounds: usize, filters: Vec<String>) -> Bench {
        let scratch = tempdir().expect("a temporary directory");
        Bench { builds, rounds, rows_run: 0, rows_failed: 0, filters, scratch }
    }

    /// The VMs of a suite: its rivals, and then the builds of rjvm.
    pub fn beside(&self, rivals: &[Contender]) -> Vec<Contender> {
        [rivals, &self.builds].concat()
    }

    /// The working directory of every run.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn wants(&self, row: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| row.contains(filter))
    }

    /// Runs a command in the scratch directory.
    pub fn run(&self, command: &mut Command) -> Outcome {
        command.current_dir(self.scratch()).run_with(b"", Duration::from_secs(300))
    }

    /// Measures a row on each of `vms`. Reports a failure and returns `None` if one fails or disagrees with the first.
    pub fn measure(
        &mut self,
        row: &str,
        rounds: usize,
        vms: &[Contender],
        run: impl Fn(&Bench, &Path) -> Outcome,
    ) -> Option<Vec<Measurement>> {
        self.rows_run += 1;
        let mut outcomes = Vec::from_iter(vms.iter().map(|_| Vec::<Outcome>::new()));
        for index in (0..vms.len()).cycle().take(rounds * vms.len()) {
            let outcome = run(self, &vms[index].executable);
            let disagreement = outcomes[0].first().and_then(|first| difference(&first.stdout, &outcome.stdout));
            if outcome.status != 0 || disagreement.is_some() {
                let (vm, lines) = (vms[index].label, disagreement.unwrap_or_default());
                eprintln!("{row} FAILED on {vm} with status {}\n{lines}{}", outcome.status, outcome.stderr);
                self.rows_failed += 1;
                return None;
            }
            outcomes[index].push(outcome);
        }
        let measurements = vms.iter().zip(outcomes).map(|(vm, runs)| Measurement {
            vm: vm.clone(),
            milliseconds: median(runs.iter().map(|run| run.elapsed.as_secs_f64() * 1e3)),
            megabytes: median(runs.iter().map(|run| run.peak_kib as f64 / 1024.0)),
        });
        Some(measurements.collect())
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_the_middle_of_odd_and_even_counts() {
        assert_eq!(median([9.0, 1.0, 2.0].into_iter()), 2.0);
        assert_eq!(median([9.0, 1.0, 2.0, 4.0].into_iter()), 3.0);
    }

    #[test]
    fn a_row_fails_when_outputs_disagree() {
        let mut bench = Bench::new(Vec::new(), 1, Vec::new());
        let vm = |word| Contender::plain(word, word.into());
        let echo = |bench: &Bench, word: &Path| bench.run(Command::new("echo").arg(word));
        assert!(bench.measure("same", 2, &["a", "a"].map(vm), echo).is_some());
        assert!(bench.measure("different", 2, &["a", "b"].map(vm), echo).is_none());
        assert_eq!((bench.rows_run, bench.rows_failed), (2, 1));
    }
}
