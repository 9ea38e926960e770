#!/usr/bin/env bash
# shellcheck source=tests/support/script.sh
. "$ASCSIM_SOURCE/tests/support/script.sh"

expect 0 ascsim --version
says "ascsim 0."
for command in run compare test conform products devices; do
    expect 0 ascsim --help
    says "  $command "
    expect 0 ascsim "$command" --help
    says "usage: ascsim $command"
done
expect 2 ascsim prodcts
says "did you mean 'products'"
expect 2 ascsim conform --bakend cpu x.jsonl
says "did you mean --backend"
expect 2 ascsim conform --product --checks x.jsonl
says "--product needs a value"

expect 0 ascsim products
[ "$(wc -l <output)" = 10 ] || die "nine products and a heading"
expect 0 ascsim products Ascend910B4 --json
says '"count": 20'
expect 0 ascsim products atlas-a2 ascend-950
says "load3d.pad_word"
says "only on atlas-a2: int4"
omits "buffers.l1 "

printf 'extends: atlas-a2\nbuffers:\n  l0c: 256 KiB\n' >"my chip.yaml"
expect 0 ascsim products atlas-a2 "my chip.yaml" --json
says '"buffers.l0c"'
printf 'extends: loop.yaml\n' >loop.yaml
expect 2 ascsim products loop.yaml
says "loop.yaml:1: extends forms a loop"
