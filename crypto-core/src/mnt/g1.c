#include "mnt/groups.h"

#define GROUP g1
#define FIELD fp
#define FIELD_BYTES FP_BYTES
#define GROUP_A CURVE_A
#define GROUP_B CURVE_B
#include "fp/weierstrass_impl.h"
