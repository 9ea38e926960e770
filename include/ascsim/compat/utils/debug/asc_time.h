#pragma once

#include "../../detail/system_debug.h"
