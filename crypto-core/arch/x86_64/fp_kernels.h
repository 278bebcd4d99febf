/* The kernels of fp/fp.h on the CPU's own carry flag. The build adds -mbmi2, for MULX. */
#ifndef MOTEKEY_X86_64_FP_KERNELS_H
#define MOTEKEY_X86_64_FP_KERNELS_H

#include <immintrin.h>

#include "common/platform.h"

typedef unsigned char carry_bit;

static inline mk_limb add_with_carry(mk_limb a, mk_limb b, carry_bit *carry) {
    unsigned long long sum;
    *carry = _addcarry_u64(*carry, a, b, &sum);
    return sum;
}

static inline mk_limb sub_with_borrow(mk_limb a, mk_limb b, carry_bit *borrow) {
    unsigned long long difference;
    *borrow = _subborrow_u64(*borrow, a, b, &difference);
    return difference;
}

#include "portable/fp_limbs.h"

#endif
