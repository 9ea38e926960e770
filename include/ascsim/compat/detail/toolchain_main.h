/* The program that `ascsim-cc --kernel` builds round a kernel, whose source comes before this. */
#include <detail/toolchain_signature.h>

#undef main
#define ASCSIM_QUOTE(...) #__VA_ARGS__
#define ASCSIM_NAME_OF(...) ASCSIM_QUOTE(__VA_ARGS__)

int main(int argc, char **argv) {
#line 1 "<--kernel>"
    const ascsim_signature kernel = ascsim::signature(&ASCSIM_MAIN_KERNEL);
    return ascsim_host_main(&kernel, ASCSIM_NAME_OF(ASCSIM_MAIN_KERNEL), argc, argv);
}
