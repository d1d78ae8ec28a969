// Programs include this name too.
#include "curand_kernel.h"
