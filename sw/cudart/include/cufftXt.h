// Programs include this name too.
#include "cufft.h"
