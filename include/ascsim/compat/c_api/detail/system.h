#pragma once

#include "../../detail/scalars.h"
