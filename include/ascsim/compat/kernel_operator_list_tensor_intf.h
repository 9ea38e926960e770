#pragma once

#include "detail/tensor_list.h"
