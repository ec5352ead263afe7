# shellcheck shell=bash
# The start of each case here. It sets `here` to the case's folder, and goes to OUT.
set -eu -o pipefail
export LC_ALL=C.UTF-8 TZ=UTC
here=$(dirname "$(realpath "$0")")
JAVA=$(realpath -s "$(command -v "$JAVA")")
cd "$OUT"

# jars NAME...: a class path of Debian's jars.
jars() { printf '/usr/share/java/%s.jar:' "$@"; }

# drive CLASS JAR...: compiles the case's CLASS.java and runs it on the VM under test.
drive() {
    local path
    path=$(jars "${@:2}").
    javac -proc:none -cp "$path" -d . "$here/$1.java"
    "$JAVA" -cp "$path" "$1"
}
