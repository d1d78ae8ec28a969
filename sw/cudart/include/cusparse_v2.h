// Programs include this name too.
#include "cusparse.h"
