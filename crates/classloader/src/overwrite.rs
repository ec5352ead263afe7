//! The one guard of every option that writes a file. A slip such as `--html=Main.class`, or a forgotten file name
//! before the program's, must not cost the user a source, a class or a jar.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

const PROGRAM_EXTENSIONS: [&str; 6] = ["java", "class", "jar", "jmod", "war", "ear"];

/// How a class file, a zip archive, a `jmod` file, a script and an executable start.
const PROGRAM_MAGIC: [&[u8]; 5] = [b"\xca\xfe\xba\xbe", b"PK\x03\x04", b"JM\x01\x00", b"#!", b"\x7fELF"];

/// Whether writing `output` would destroy a program, or one of the `inputs` of the same command. Links are followed.
pub fn would_lose_data(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> bool {
    if is_named_as_program(output) {
        return true;
    }
    // A device or a pipe has nothing to lose, and reading it could block.
    let Some(existing) = fs::metadata(output).ok().filter(fs::Metadata::is_file) else { return false };
    let is_output = |other: fs::Metadata| (other.dev(), other.ino()) == (existing.dev(), existing.ino());
    output.canonicalize().is_ok_and(|target| is_named_as_program(&target))
        || starts_as_program(output)
        || inputs.into_iter().any(|input| fs::metadata(input).is_ok_and(is_output))
}

fn is_named_as_program(path: &Path) -> bool {
    path.extension().is_some_and(|found| PROGRAM_EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn starts_as_program(path: &Path) -> bool {
    let mut start = Vec::new();
    _ = File::open(path).and_then(|file| file.take(4).read_to_end(&mut start));
    PROGRAM_MAGIC.iter().any(|magic| start.starts_with(magic))
}
