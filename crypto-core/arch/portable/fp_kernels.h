/* The kernels of fp/fp.h in plain C. */
#ifndef MOTEKEY_PORTABLE_FP_KERNELS_H
#define MOTEKEY_PORTABLE_FP_KERNELS_H

#include "common/platform.h"

typedef mk_limb carry_bit;

static inline mk_limb add_with_carry(mk_limb a, mk_limb b, carry_bit *carry) {
    mk_double_limb sum = (mk_double_limb)a + b + *carry;
    *carry = (mk_limb)(sum >> MK_LIMB_BITS);
    return (mk_limb)sum;
}

static inline mk_limb sub_with_borrow(mk_limb a, mk_limb b, carry_bit *borrow) {
    mk_double_limb difference = (mk_double_limb)a - b - *borrow;
    *borrow = (mk_limb)(difference >> MK_LIMB_BITS) & 1U;
    return (mk_limb)difference;
}

#include "portable/fp_limbs.h"

#endif
