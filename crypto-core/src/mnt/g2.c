#include "mnt/groups.h"

#define GROUP g2
#define FIELD fp2
#define FIELD_BYTES FP2_BYTES
#define GROUP_A TWIST_A
#define GROUP_B TWIST_B
#include "fp/weierstrass_impl.h"
