#include "isa/isa.h"

const isa_hooks move_hooks = {0};
