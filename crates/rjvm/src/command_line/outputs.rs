//! Checks the files that a command line would write, before anything is written.

use std::env;
use std::path::{self, PathBuf};

use super::{Action, CommandLine, UsageError};

/// Refuses an output that would destroy a program, something that the command reads, or another output.
pub fn check(command: &CommandLine, argfiles: &[PathBuf]) -> Result<(), UsageError> {
    let mut outputs = Vec::new();
    outputs.extend(command.tracing.trace_file.clone().map(|file| ("--trace-file", file)));
    outputs.extend(command.tracing.replay.clone().map(|file| ("--replay", file)));
    outputs.extend(command.process.log.files().map(|file| ("-Xlog", file)));
    outputs.extend(command.process.crash.file().map(|file| ("-XX:ErrorFile", file)));
    for (index, (option, file)) in outputs.iter().enumerate() {
        if classloader::would_lose_data(file, inputs(command).iter().chain(argfiles)) {
            return Err(UsageError::would_overwrite(option, file));
        }
        let is_same = |other: &PathBuf| path::absolute(other).ok() == path::absolute(file).ok();
        let can_be_shared = file.exists() && !file.is_file();
        if let Some((other, _)) = outputs[..index].iter().find(|(_, other)| is_same(other) && !can_be_shared) {
            return Err(UsageError::launcher(format!("{other} and {option} would both write {}", file.display())));
        }
    }
    Ok(())
}

fn inputs(command: &CommandLine) -> Vec<PathBuf> {
    let paths = ["java.class.path", "jdk.module.path"].into_iter().filter_map(|name| command.vm.property(name));
    let mut inputs: Vec<_> = paths.flat_map(env::split_paths).collect();
    if let Action::Run(program, _) = &command.action {
        inputs.push(program.name().into());
    }
    inputs
}
