#!/bin/bash
# shellcheck source=tests/support/script.sh
source "$ASCSIM_SOURCE/tests/support/script.sh"

cat >open.c <<'END'
#include <ascsim/ascsim.h>
#include <stdio.h>
int main(void) {
    ascsim_error error;
    ascsim_device *device = ascsim_device_open(NULL, &error);
    puts(device ? ascsim_device_backend(device) : error.message);
    ascsim_device_close(device);
    return !device;
}
END
expect 0 ascsim-cc open.c -o open
export ASCSIM_BACKEND=opencl
expect 2 ascsim devices extra

if [ "$ASCSIM_TEST_OPENCL" = 0 ]; then
    expect 1 ascsim devices
    says "built without OpenCL"
    expect 1 ./open
    says "built without OpenCL"
    exit
fi

expect 0 ascsim devices
says "(default)"
ASCSIM_DEVICE=0 expect 0 ./open
says "opencl ("
ASCSIM_DEVICE="no such card" expect 1 ./open
says "no OpenCL device 'no such card'"

# A vendor's library that no .icd file names is explained, and the CPU backend does not step in.
mkdir none drivers
unset OCL_ICD_FILENAMES
export OCL_ICD_VENDORS=$PWD/none
expect 1 ascsim devices
says "No usable OpenCL device"
cc -shared -x c /dev/null -o drivers/libnvidia-opencl.so.1
for command in "ascsim devices" ./open; do
    # shellcheck disable=SC2086
    LD_LIBRARY_PATH=$PWD/drivers expect 1 $command
    says "installed, but not registered"
    says "echo libnvidia-opencl.so.1 >/etc/OpenCL/vendors/nvidia.icd"
done
ASCSIM_BACKEND=cpu expect 0 ./open
says "cpu ("
