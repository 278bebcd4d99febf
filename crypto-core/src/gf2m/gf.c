#include "gf2m/gf.h"

#define SQUARINGS_PER_PAUSE 64

void gf_sqr_times(gf *r, const gf *a, unsigned times, const mk_yield *yield) {
    *r = *a;
    for (unsigned i = 0; i < times; i++) {
        if (i % SQUARINGS_PER_PAUSE == 0) {
            mk_pause(yield);
        }
        gf_sqr(r, r);
    }
}

/* Itoh-Tsujii: 1/a = (a^(2^(m-1) - 1))^2, by a binary addition chain for m - 1. */
void gf_invert(gf *r, const gf *a, const mk_yield *yield) {
    const unsigned goal = GF_BITS - 1;
    unsigned shift = 0;
    while (goal >> (shift + 1) != 0) {
        shift++;
    }
    gf power = *a; /* a^(2^k - 1), with k = goal >> shift */
    gf shifted;
    while (shift > 0) {
        gf_sqr_times(&shifted, &power, goal >> shift, yield);
        gf_mul(&power, &power, &shifted);
        shift--;
        if ((goal >> shift) & 1U) {
            gf_sqr(&power, &power);
            gf_mul(&power, &power, a);
        }
    }
    gf_sqr(r, &power);
}

/* The sum of a^(4^i) for i from 0 to (m-1)/2. */
void gf_half_trace(gf *r, const gf *a, const mk_yield *yield) {
    *r = *a;
    for (unsigned i = 0; i < (GF_BITS - 1) / 2; i++) {
        gf_sqr_times(r, r, 2, yield);
        gf_add(r, r, a);
    }
}

bool gf_decode(gf *r, const uint8_t *bytes) {
    const unsigned top_bits = GF_BITS % MK_LIMB_BITS;
    limbs_from_bytes(r->limb, GF_LIMBS, bytes, GF_BYTES);
    mk_limb excess = r->limb[GF_LIMBS - 1] >> top_bits;
    r->limb[GF_LIMBS - 1] ^= (mk_limb)(excess << top_bits);
    return limb_zero_mask(excess) & 1U;
}
