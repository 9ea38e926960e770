#!/usr/bin/env bash
# Runs each `console` block of the manual. Every line shown under its commands must be printed, up to any "...".
# A command that fails must be followed by `echo $?`.
# shellcheck source=tests/support/script.sh
. "$ASCSIM_SOURCE/tests/support/script.sh"
cp -r "$ASCSIM_SOURCE/examples" .
mkdir tests
cp -r "$ASCSIM_SOURCE/tests/conformance" tests

run_block() {
    local script="" line
    for line in "${commands[@]}"; do
        [ "$line" = 'echo $?' ] && script="${script% || exit}" && line='echo "status $?"'
        script+=$'\n'"$line || exit"
    done
    expect 0 bash -c "$script"
    for line in "${shown[@]}"; do
        [[ $line =~ ^[0-9]$ ]] && line="status $line"
        says "${line%%...*}"
    done
    blocks=$((blocks + 1))
}

blocks=0
for page in "$ASCSIM_SOURCE/README.md" "$ASCSIM_SOURCE"/docs/*.md; do
    inside=false
    while IFS= read -r line <&3; do
        if [ "$line" = '```console' ]; then
            inside=true commands=() shown=()
        elif $inside && [ "$line" = '```' ]; then
            inside=false
            run_block
        elif $inside && [[ $line == '$ '* ]]; then
            commands+=("${line#$ }")
        elif $inside; then
            shown+=("$line")
        fi
    done 3<"$page"
    while IFS= read -r link; do
        [ -e "$(dirname "$page")/$link" ] || die "$page links to $link, which does not exist"
    done < <(grep -oP '\]\(\K(?!https?:|#)[^)#]+' "$page")
done
[ "$blocks" -ge 10 ] || die "only $blocks blocks were found"

expect 0 ascsim products --support
diff <(grep '^|' "$ASCSIM_SOURCE/docs/support.md") output || die "refresh docs/support.md from \`ascsim products --support\`"
