// The host of per_core.asc. It has no kernel, so the C++ compiler alone can build it.
#include "acl/acl.h"
#include "aclrtlaunch_by_name.h"

#include <cstdio>

void launch_sides(int *out);

int main() {
    int *device, host[4];
    aclrtMalloc(reinterpret_cast<void **>(&device), sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemset(device, sizeof host, 0, sizeof host);
    launch_sides(device);
    ACLRT_LAUNCH_KERNEL(by_name)(1, nullptr, device, 2, 3.0);
    aclrtMemcpy(host, sizeof host, device, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST);
    std::printf("%d %d %d %d\n", host[0], host[1], host[2], host[3]);
    return aclrtFree(device);
}
