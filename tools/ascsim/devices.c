/* `ascsim devices`: the OpenCL devices, or why there are none. */
#include "ascsim/cli.h"

#include <ascsim/opencl.h>

#include <inttypes.h>

static int list_devices(const cli_command *self, int argc, char **argv) {
    const cli_arguments *arguments = cli_parse(self, argc, argv, (const cli_option[]){{0}}, 0);
    if (arguments->operand_count)
        return cli_error("devices takes no operand, but got '%s'", arguments->operands[0]);
    bool usable = false;
    const ascsim_opencl_device *device;
    for (size_t i = 0; (device = ascsim_opencl_device_at(i)); i++) {
        printf("%zu: %s%s\n   %s, %" PRIu32 " compute units, up to %" PRIu64
               " MiB of simulated memory\n   %s, %s\n",
               i, device->name, device->is_default ? " (default)" : "", device->type, device->compute_units,
               device->memory_bytes >> 20, device->platform, device->version);
        if (device->lacks)
            printf("   not usable: it lacks %s\n", device->lacks);
        usable = usable || !device->lacks;
    }
    const char *advice = ascsim_opencl_advice();
    if (advice)
        printf("%s: %s\n", usable ? "note" : "No usable OpenCL device", advice);
    if (usable)
        puts("Run on one with --backend opencl, and choose it with --device NUMBER or a part of its name.");
    return usable ? EXIT_CLEAN : EXIT_FOUND;
}

const cli_command devices_command = {"devices", "[--help]",
                                     "list the OpenCL devices, or say why there are none", list_devices};
