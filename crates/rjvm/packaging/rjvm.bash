# bash completion for rjvm
# shellcheck shell=bash

_rjvm() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} class_path=. words i
    # bash makes a word of each `=`.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if [[ $previous == --trace-format ]]; then
        words='text json'
    elif [[ $current == -* ]]; then
        words='--trace --trace-file --trace-format --step --replay --print-lowered --source-path --method --inspect --explain
            --java-home -cp -classpath --class-path -jar --module-path --module -ea -da -Xmx -Xms -Xss
            --enable-preview -verbose:class -verbose:gc --version --help --help-extra --add-modules --limit-modules
            --upgrade-module-path --add-reads --add-exports --add-opens --patch-module --enable-native-access
            --illegal-native-access --list-modules --describe-module --validate-modules --show-module-resolution
            --source --dry-run --show-version --full-version --disable-@files --finalization
            --sun-misc-unsafe-memory-access -XshowSettings -Xshare:off -Xlog'
    else
        # The classes of a directory on the class path. With no match, bash completes file names.
        for ((i = 1; i < COMP_CWORD - 1; i++)); do
            [[ ${COMP_WORDS[i]} =~ ^(-cp|-classpath|--class-path)$ ]] && class_path=${COMP_WORDS[i + 1]}
        done
        [[ $class_path == . || ! -d $class_path || $previous =~ ^(-jar|--inspect|--replay|--trace-file)$ ]] && return
        words=$(find "$class_path" -name '*.class' -printf '%P\n' | sed -n '/^[[:alnum:]_/]*\.class$/{s/\.class$//; y,/,.,; p}')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _rjvm rjvm
