#include "isa/isa.h"

const isa_hooks load3d_hooks = {0};
