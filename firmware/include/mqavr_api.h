#include "mqavr.h"
