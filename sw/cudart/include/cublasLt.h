// Programs include this name too.
#include "cublas_v2.h"
