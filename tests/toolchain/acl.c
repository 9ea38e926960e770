/* The host runtime, as C programs call it. */
#include <acl/acl.h>
#include <ascsim/diagnostics.h>

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <string.h>

TestSuite(acl, .init = cr_redirect_stderr);

static void expect_error(aclError status, const char *rule, int line) {
    const ascsim_diagnostic *found = ascsim_diagnostic_find(ascsim_host_device(), rule);
    cr_expect_neq(status, ACL_SUCCESS, "line %d", line);
    cr_assert(found && found->site.line == line, "line %d", line);
    cr_expect_str_eq(aclGetRecentErrMsg(), found->message);
    ascsim_diagnostics_clear(ascsim_host_device());
}
#define EXPECT_ERROR(call, rule) expect_error(call, rule, __LINE__)

Test(acl, copies_in_every_direction) {
    void *a, *b, *host;
    char text[8] = "";
    cr_assert(!aclrtMalloc(&a, 8, ACL_MEM_MALLOC_HUGE_FIRST) &&
              !aclrtMalloc(&b, 8, ACL_MEM_MALLOC_HUGE_FIRST));
    cr_assert(!aclrtMallocHost(&host, 8));
    cr_expect(!aclrtMemcpy(a, 8, "abcdefg", 8, ACL_MEMCPY_HOST_TO_DEVICE));
    cr_expect(!aclrtMemset(a, 8, '-', 2));
    cr_expect(!aclrtMemcpyAsync(b, 8, a, 8, ACL_MEMCPY_DEVICE_TO_DEVICE, NULL));
    cr_expect(!aclrtMemcpy(host, 8, b, 8, ACL_MEMCPY_DEVICE_TO_HOST));
    cr_expect(!aclrtMemcpy(text, 8, host, 8, ACL_MEMCPY_HOST_TO_HOST));
    cr_expect_str_eq(text, "--cdefg");
    aclError (*release)(void *) = aclrtFree;
    cr_expect(!release(a) && !aclrtFree(b) && !aclrtFreeHost(host));
    cr_expect_eq(aclFloat16ToFloat(aclFloatToFloat16(2049)), 2048);
}

/* The process then ends with status 1, though the test itself has finished. */
Test(acl, reports_misuse_at_the_callers_line) {
    void *device, *host;
    char text[64] = "";
    aclrtMalloc(&device, 32, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMallocHost(&host, 16);
    EXPECT_ERROR(aclrtMemcpy(device, 8, text, 16, ACL_MEMCPY_HOST_TO_DEVICE), "host-misuse");
    EXPECT_ERROR(aclrtMemcpy(device, 64, text, 64, ACL_MEMCPY_HOST_TO_DEVICE), "out-of-bounds");
    EXPECT_ERROR(aclrtMemcpy(host, 32, device, 32, ACL_MEMCPY_DEVICE_TO_HOST), "out-of-bounds");
    EXPECT_ERROR(aclrtMemcpy(host, 16, text, 16, ACL_MEMCPY_HOST_TO_DEVICE), "host-misuse");
    EXPECT_ERROR(aclrtMemcpy(NULL, 16, device, 16, ACL_MEMCPY_DEVICE_TO_HOST), "host-misuse");
    EXPECT_ERROR(aclrtFree(host), "host-misuse");
    EXPECT_ERROR(aclrtFreeHost(device), "host-misuse");
    cr_expect(!aclrtFree(device) && !aclrtFreeHost(host));
    EXPECT_ERROR(aclrtFreeHost(host), "host-misuse");
    EXPECT_ERROR(aclrtMemset(device, 8, 0, 8), "out-of-bounds");
    EXPECT_ERROR(aclrtMalloc(&device, 0, ACL_MEM_MALLOC_HUGE_FIRST), "host-misuse");
}
