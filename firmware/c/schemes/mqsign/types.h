/* MQ-Sign has one layer of oil, and so the types of UOV. */
#include "schemes/uov/types.h"
