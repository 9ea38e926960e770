# shellcheck shell=bash
# Sourced by every *_test.sh: puts the built programs on PATH and moves into an empty scratch folder.
set -euo pipefail
PATH="$ASCSIM_BUILD/bin:$PATH"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

die() {
    echo "${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
    cat "$scratch/output" >&2 || true
    exit 1
}

# expect STATUS COMMAND...: runs the command, keeping what it printed for `says` and `omits`.
expect() {
    local wanted=$1 status=0
    shift
    "$@" >"$scratch/output" 2>&1 || status=$?
    [ "$status" = "$wanted" ] || die "exit status $status, not $wanted: $*"
}

says() { grep -qF -- "$1" "$scratch/output" || die "the output lacks: $1"; }
omits() { ! grep -qF -- "$1" "$scratch/output" || die "the output has: $1"; }
