#!/bin/bash
# ascsim run: exit statuses, the cache, and an operator's kernel with no host program.
# shellcheck source=tests/support/script.sh
source "$ASCSIM_SOURCE/tests/support/script.sh"
cp -r "$ASCSIM_SOURCE/tests/toolchain/programs/." .
export ASCSIM_CACHE="$scratch/a cache"
entries() { find "$ASCSIM_CACHE" -name '*.o' | wc -l; }

mkdir near far
echo '#define VALUE 1' >far/value.h
cat >program.c <<'END'
#include "acl/acl.h"
#include "value.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
    const char *what = argc > 1 ? argv[1] : "";
    printf("value %d on %s\n", VALUE + EXTRA, aclrtGetSocName());
    if (!strcmp(what, "misuse"))
        aclrtFree(argv);
    while (!strcmp(what, "spin"))
        fflush(stdout);
    return atoi(what);
}
END
run=(ascsim run program.c -Inear -Ifar -O0)
"${run[@]}" -DEXTRA=0 >other &
expect 0 "${run[@]}" -DEXTRA=0
wait $!
says 'value 1 on Ascend910B1'
expect 1 "${run[@]}" -DEXTRA=0 -- 2
says 'exited with status 2'
expect 1 "${run[@]}" -DEXTRA=0 -- misuse
says 'program.c:10: error:'
expect 1 "${run[@]}" -DEXTRA=0 --timeout 0.05 -- spin
says 'stopped after 0.05 s'
expect 2 "${run[@]}" -DEXTRA=0 --backend opencl --device no-such-device
[ "$(entries)" = 1 ] || die 'an unchanged program was compiled again'

expect 0 "${run[@]}" -DEXTRA=10
says 'value 11'
echo '#define VALUE 2' >far/value.h
expect 0 "${run[@]}" -DEXTRA=0
says 'value 2'
echo '#define VALUE 3' >near/value.h
expect 0 "${run[@]}" -DEXTRA=0
says 'value 3'
for extra in 10 20; do
    printf 'extends: atlas-a2\ncompile:\n  macros: [EXTRA=%s]\n' $extra >own.yaml
    expect 0 "${run[@]}" --product own.yaml
    says "value $((extra + 3))"
done
ASCSIM_CXX=false expect 2 "${run[@]}" -DEXTRA=0
ASCSIM_CACHE=program.c expect 0 "${run[@]}" -DEXTRA=0

expect 2 "${run[@]}"
says 'program.c:8:'
expect 2 ascsim run own.yaml
says 'is not a .asc, .cpp or .c source'
echo 'int unused;' >kernel_alone.c
expect 2 ascsim run kernel_alone.c
says 'has no main()'
expect 2 ascsim run missing.asc
says 'missing.asc: cannot read it'
expect 2 ascsim run program.c --product atlas-a22
says 'did you mean'

printf '\x03\0\0\0\0\0\0\0\x02\0\x05\0\0\0\0\0' >tiling.bin
ramp=(ascsim run op_kernel/ramp.cpp -O0 -DDTYPE_Y=int32_t --kernel 'ramp<1>' --)
ASCSIM_TILING_KEY=7 expect 0 "${ramp[@]}" 1 out:12:y.bin -1 in:tiling.bin
[ "$(od -An -td4 y.bin | xargs)" = '3 8 13' ] || die 'the kernel read its tiling data wrongly'
expect 1 "${ramp[@]}" 1 scratch:12 0 in:tiling.bin
says 'no key is set'
expect 1 "${ramp[@]}" 1 scratch:12 0 null
says 'ramp.cpp:12: error: the tiling data is not in global memory'
expect 2 "${ramp[@]}" 1 scratch:12 300 in:tiling.bin
says 'argument 2 of ramp<1>'

# The precompiled prelude neither hides a message nor breaks a source whose names clash with it.
cat >clash.asc <<'END'
#include "kernel_operator.h"
int aclInit = 0;
int main() { return aclInit; }
END
expect 0 ascsim run clash.asc
omits error
sed 's/aclInit = 0/zero = 1 << 99/; s/aclInit/0/' clash.asc >warns.asc
expect 0 ascsim run warns.asc
says 'warns.asc:2:'
