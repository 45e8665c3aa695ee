#include "base/line.h"
