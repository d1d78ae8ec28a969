// Programs include this name too.
#include "cusolverDn.h"
