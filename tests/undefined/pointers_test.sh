#!/usr/bin/env bash
# Ascend C with memory that the host shares and with GetPhyAddr: only the real mistake is reported.
# shellcheck source=tests/support/script.sh
. "$ASCSIM_SOURCE/tests/support/script.sh"

expect 1 ascsim run "$ASCSIM_SOURCE/tests/undefined/pointers.asc"
says "error: DataCopy leaves undefined bytes in global memory [uninitialized]"
says "in kernel faulty"
says "128 bytes of this allocation are undefined, the first at offset 128"
says "1 error, 0 warnings"
