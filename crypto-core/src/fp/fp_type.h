/* An element of the prime field, in Montgomery form with R = 2^(FP_LIMBS MK_LIMB_BITS). */
#ifndef MOTEKEY_FP_TYPE_H
#define MOTEKEY_FP_TYPE_H

#include "common/limbs.h"
#include "params.h"

#define FP_BYTES ((FP_BITS + 7) / 8)
#define FP_LIMBS MK_LIMBS_FOR(FP_BITS)

/* Always below p. */
typedef struct {
    mk_limb limb[FP_LIMBS];
} fp;

/* A product that awaits its reduction. Always below p R. */
typedef struct {
    mk_limb limb[2 * FP_LIMBS];
} fp_wide;

#endif
