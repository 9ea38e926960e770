#include "isa/isa.h"

const isa_hooks reorder_hooks = {0};
