#include "isa/isa.h"

const isa_hooks cube_hooks = {0};
