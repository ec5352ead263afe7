//! Finding the JDK whose class library the VM runs on.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fmt, fs};

use crate::{Image, ReadError};

/// The feature releases whose class library rjvm can boot.
pub const SUPPORTED_VERSIONS: [u32; 3] = [17, 21, 25];

/// Where a home lies below a directory that people take for one: itself, and a conda environment.
const HOMES_BELOW: [&str; 2] = ["", "lib/jvm"];

const WHAT_TO_INSTALL: &str = "\
rjvm runs on the class library of OpenJDK 17, 21 or 25. Install one, for example with
    sudo apt install openjdk-17-jdk-headless      (Debian, Ubuntu)
    sudo dnf install java-21-openjdk-devel        (Fedora)
or name an installed one with --java-home DIR or JAVA_HOME.";

/// An installed JDK, JRE or `jlink` image of a supported version.
#[derive(Clone, Debug)]
pub struct Jdk {
    home: PathBuf,
    feature_version: u32,
    release: String,
    image: OnceLock<Result<Image, ReadError>>,
}

/// Why there is no JDK to run on. Its text says what to do about it.
#[derive(Debug)]
pub enum JdkError {
    /// Nothing names a JDK, and none is on `PATH`.
    NotFound,
    /// An option or variable names a directory that holds no JDK.
    NotAJdk {
        /// The option or variable.
        named_by: &'static str,
        /// Its value.
        path: PathBuf,
    },
    /// The JDK is of a release that rjvm cannot boot.
    Unsupported {
        /// The JDK's directory.
        home: PathBuf,
        /// Its `JAVA_VERSION`.
        version: String,
    },
}

impl Jdk {
    /// Finds the JDK by `explicit_home` (`--java-home`), then `JAVA_HOME`, then `java` on `PATH`.
    pub fn find(explicit_home: Option<&Path>) -> Result<Self, JdkError> {
        if let Some(home) = explicit_home {
            return Self::named("--java-home", home);
        }
        match env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
            // Tools that run `$JAVA_HOME/bin/java` are pointed at rjvm with a home that holds only that link.
            Some(home) => Self::named("JAVA_HOME", home.as_ref()).or_else(|error| match error {
                JdkError::NotAJdk { .. } if is_this_program(&Path::new(&home).join("bin/java")) => Self::on_path(),
                error => Err(error),
            }),
            None => Self::on_path(),
        }
    }

    fn named(named_by: &'static str, path: &Path) -> Result<Self, JdkError> {
        let jdk = HOMES_BELOW.iter().find_map(|below| Self::at(&path.join(below)));
        jdk.unwrap_or_else(|| Err(JdkError::NotAJdk { named_by, path: path.to_owned() }))
    }

    /// The first `java` on `PATH` that lies in a JDK. A link to rjvm, or a wrapper script, does not.
    fn on_path() -> Result<Self, JdkError> {
        let path = env::var_os("PATH").unwrap_or_default();
        let mut launchers = env::split_paths(&path).filter_map(|directory| directory.join("java").canonicalize().ok());
        launchers.find_map(|java| Self::at(java.parent()?.parent()?)).unwrap_or(Err(JdkError::NotFound))
    }

    /// `None` if `home` is no JDK of any version.
    fn at(home: &Path) -> Option<Result<Self, JdkError>> {
        let release = fs::read(home.join("release")).ok()?;
        let release = String::from_utf8_lossy(&release).into_owned();
        let version = release_value(&release, "JAVA_VERSION")?;
        let home = home.canonicalize().ok()?;
        let feature = version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
        Some(match feature.filter(|feature| SUPPORTED_VERSIONS.contains(feature)) {
            Some(feature_version) => Ok(Self { home, feature_version, release, image: OnceLock::new() }),
            None => Err(JdkError::Unsupported { home, version: version.to_owned() }),
        })
    }

    /// The value of `java.home`: absolute, with links resolved.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// 17, 21 or 25.
    pub fn feature_version(&self) -> u32 {
        self.feature_version
    }

    /// The full version, such as `21.0.10`.
    pub fn version(&self) -> &str {
        self.release_value("JAVA_VERSION").unwrap_or_default()
    }

    /// A value of the `release` file, such as `JAVA_RUNTIME_VERSION`, `IMPLEMENTOR` or `MODULES`.
    pub fn release_value(&self, key: &str) -> Option<&str> {
        release_value(&self.release, key)
    }

    /// The directory of `libjava.so` and the JDK's other native libraries.
    pub fn library_directory(&self) -> PathBuf {
        self.home.join("lib")
    }

    /// Its classes and resources. The file is opened once.
    pub fn image(&self) -> Result<Image, ReadError> {
        self.image.get_or_init(|| Image::open(&self.image_path())).clone()
    }

    /// The file that [`Self::image`] reads.
    pub fn image_path(&self) -> PathBuf {
        self.home.join("lib/modules")
    }
}

fn release_value<'a>(release: &'a str, key: &str) -> Option<&'a str> {
    release.lines().find_map(|line| Some(line.strip_prefix(key)?.strip_prefix('=')?.trim().trim_matches('"')))
}

fn is_this_program(path: &Path) -> bool {
    matches!((path.canonicalize(), env::current_exe()), (Ok(path), Ok(this)) if path == this)
}

impl fmt::Display for JdkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound => writeln!(f, "no JDK found: JAVA_HOME names none, and no JDK's `java` is on PATH.")?,
            Self::NotAJdk { named_by, path } => {
                let fault = if path.exists() { "is not a JDK (it has no `release` file)" } else { "does not exist" };
                writeln!(f, "{named_by} is {}, which {fault}.", path.display())?;
                let resolved = path.canonicalize().unwrap_or_else(|_| path.clone());
                if let Some(jdk) = resolved.ancestors().find_map(|directory| Jdk::at(directory)?.ok()) {
                    return write!(f, "Set {named_by} to the JDK's top directory, {}", jdk.home.display());
                }
                if let Ok(jdk) = Jdk::on_path() {
                    return write!(f, "Set {named_by} to a JDK, such as the one on PATH, {}", jdk.home.display());
                }
            }
            Self::Unsupported { home, version } => {
                writeln!(f, "the JDK in {} is version {version}, which is not supported.", home.display())?;
            }
        }
        f.write_str(WHAT_TO_INSTALL)
    }
}

impl std::error::Error for JdkError {}
