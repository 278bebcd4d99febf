/* An element of GF(2^m) in polynomial basis: bit j is the coefficient of x^j. */
#ifndef MOTEKEY_GF_TYPE_H
#define MOTEKEY_GF_TYPE_H

#include "common/limbs.h"
#include "params.h"

#define GF_BYTES ((GF_BITS + 7) / 8)
#define GF_LIMBS MK_LIMBS_FOR(GF_BITS)

/* Always reduced: no bit at or above GF_BITS is set. */
typedef struct {
    mk_limb limb[GF_LIMBS];
} gf;

#endif
