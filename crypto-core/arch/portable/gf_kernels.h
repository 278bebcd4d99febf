/* The kernels of gf2m/gf.h in plain C. No table is indexed by data, so a cache learns nothing. */
#ifndef MOTEKEY_PORTABLE_GF_KERNELS_H
#define MOTEKEY_PORTABLE_GF_KERNELS_H

#include "portable/gf_linear.h"

/* The right-to-left comb. */
static inline void gf_mul(gf *r, const gf *a, const gf *b) {
    mk_limb wide[2 * GF_LIMBS] = {0};
    mk_limb shifted[GF_LIMBS + 1] = {0};
    memcpy(shifted, b, sizeof *b);
    for (unsigned bit = 0; bit < MK_LIMB_BITS; bit++) {
        MK_UNROLL
        for (unsigned i = 0; i < GF_LIMBS; i++) {
            mk_limb mask = limb_mask((a->limb[i] >> bit) & 1U);
            MK_UNROLL
            for (unsigned j = 0; j <= GF_LIMBS; j++) {
                wide[i + j] ^= shifted[j] & mask;
            }
        }
        MK_UNROLL
        for (unsigned j = GF_LIMBS; j > 0; j--) {
            shifted[j] = (mk_limb)(shifted[j] << 1 | shifted[j - 1] >> (MK_LIMB_BITS - 1));
        }
        shifted[0] = (mk_limb)(shifted[0] << 1);
    }
    gf_reduce(r, wide);
}

static inline void gf_mul_pair(gf *r0, gf *r1, const gf *a0, const gf *a1, const gf *b) {
    gf_mul(r0, a0, b);
    gf_mul(r1, a1, b);
}

/* Puts a zero above each bit of the low half. */
static inline mk_limb spread_bits(mk_limb x) {
    x &= stripes(HALF_LIMB_BITS);
    MK_UNROLL
    for (unsigned width = HALF_LIMB_BITS / 2; width > 0; width /= 2) {
        x = (mk_limb)(x | x << width) & stripes(width);
    }
    return x;
}

static inline void gf_sqr(gf *r, const gf *a) {
    mk_limb wide[2 * GF_LIMBS];
    MK_UNROLL
    for (size_t i = 0; i < GF_LIMBS; i++) {
        wide[2 * i] = spread_bits(a->limb[i]);
        wide[2 * i + 1] = spread_bits(a->limb[i] >> HALF_LIMB_BITS);
    }
    gf_reduce(r, wide);
}

#endif
