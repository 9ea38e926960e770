#!/usr/bin/env bash
# Every rule has its place in docs/rules.md.
# shellcheck source=tests/support/script.sh
. "$ASCSIM_SOURCE/tests/support/script.sh"

rules=$(sed -n 's/^RULE([A-Z0-9_]*, "\([a-z0-9-]*\)".*/\1/p' "$ASCSIM_SOURCE/src/report/rules.def")
[ -n "$rules" ] || die "rules.def lists no rules"
for rule in $rules; do
    expect 0 grep -E "^(### $rule\$|\| \`$rule\` \|)" "$ASCSIM_SOURCE/docs/rules.md"
done
