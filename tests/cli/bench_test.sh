#!/usr/bin/env bash
# The benchmark checks each result. Its times mean nothing here.
# shellcheck source=tests/support/script.sh
. "$ASCSIM_SOURCE/tests/support/script.sh"

expect 0 ascsim-bench --quick
says " 0 wrong"
