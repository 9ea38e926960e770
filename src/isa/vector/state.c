#include "isa/isa.h"

const isa_hooks vector_hooks = {0};
