/* Runs the plain definition of one kind. */
#include "backend/opencl/kernels/task.h"

ROUTINE {
    const RECORD op = *THIS_TASK;
    const bool serial = op.head.flags & UOP_SERIAL;
    if (!serial || THIS_LANE == 0)
        PLAIN_RUN(memory, &op, THIS_LANE, serial ? 1 : slices * LANES);
}
