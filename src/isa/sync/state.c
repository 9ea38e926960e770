#include "isa/isa.h"

const isa_hooks sync_hooks = {0};
