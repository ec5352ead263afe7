# Sourced by the other scripts: finds JDKs, installs what is missing, and builds rjvm.
# shellcheck shell=bash

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
jdk_cache=${XDG_CACHE_HOME:-$HOME/.cache}/rjvm-jdks

have() { command -v "$1" > /dev/null; }

as_root() {
    echo "Running: $*" >&2
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi >&2
}

# Installs those of the Debian packages given that are missing.
apt_install() {
    local package missing=()
    for package; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2> /dev/null)" = installed ] || missing+=("$package")
    done
    [ ${#missing[@]} = 0 ] || {
        as_root apt-get update -qq &&
            as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
    }
}

# Prints the home of the first JDK whose version matches a pattern such as '17|21', or fails.
find_jdk() {
    local home homes=() on_path=
    IFS=: read -ra homes <<< "${RJVM_TEST_JDKS:-}"
    if have javac; then on_path=$(realpath "$(command -v javac)"); fi
    for home in "${homes[@]}" "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* "$jdk_cache"/*/lib/jvm; do
        if [ -x "$home/bin/javac" ] && grep -qsE "^JAVA_VERSION=\"($1)[.\"]" "$home/release"; then
            realpath "$home"
            return
        fi
    done
    return 1
}

# Prints the home of a JDK of one version, or fails. A missing one comes from the system's package manager or,
# where that has none, from conda-forge.
ensure_jdk() {
    find_jdk "$1" && return
    if have apt-get; then
        apt_install "openjdk-$1-jdk-headless" || true
    elif have dnf; then
        as_root dnf install -y "java-$1-openjdk-devel" || true
    elif have pacman; then
        as_root pacman -S --noconfirm "jdk$1-openjdk" || true
    fi
    find_jdk "$1" && return
    if have micromamba; then micromamba create -qy -p "$jdk_cache/$1" -c conda-forge "openjdk=$1" >&2; fi
    find_jdk "$1" && return
    echo "Could not install JDK $1. Unpack one in /usr/lib/jvm, or install micromamba, and try again." >&2
    return 1
}

# Builds the tuned binary and prints its path.
build_rjvm() {
    if ! have cc && have apt-get; then apt_install gcc libc6-dev; fi
    (cd "$root" && cargo build --release --locked -p rjvm && realpath "${CARGO_TARGET_DIR:-target}/release/rjvm")
}
