/* Gives the assembly routines their stack buffers. A multiplication is one level of Karatsuba over
 * Lopez-Dahab combs, whose table lookups take constant time because the AVR has no cache. */
#include "gf_kernels.h"

#define HALF_BYTES (GF_BYTES / 2)
#define TABLE_BYTES (16 * (HALF_BYTES + 1))

#define comb_table MK_NAME(comb_table)
#define comb_mul MK_NAME(comb_mul)
#define add_halves MK_NAME(add_halves)
#define karatsuba_join MK_NAME(karatsuba_join)
#define spread MK_NAME(spread)
#define reduce MK_NAME(reduce)
#define unzip MK_NAME(unzip)
#define root_join MK_NAME(root_join)

void comb_table(uint8_t table[TABLE_BYTES], const uint8_t half[HALF_BYTES]);
void comb_mul(uint8_t product[GF_BYTES], const uint8_t half[HALF_BYTES], const uint8_t *table);
void add_halves(uint8_t sum[HALF_BYTES], const gf *a);
void karatsuba_join(uint8_t wide[2 * GF_BYTES], const uint8_t middle[GF_BYTES]);
void spread(uint8_t wide[2 * GF_BYTES], const gf *a);
void reduce(gf *r, uint8_t wide[2 * GF_BYTES]);
void unzip(uint8_t halves[GF_BYTES], const gf *a);
void root_join(gf *r, const uint8_t halves[GF_BYTES]);

/* r[i] = a[i] b for `count` operands, building each of b's three tables once. */
static inline __attribute__((always_inline)) void multiply(gf *const *r, const gf *const *a,
                                                           const gf *b, uint8_t count,
                                                           uint8_t (*wide)[2 * GF_BYTES]) {
    uint8_t table[TABLE_BYTES];
    uint8_t sum[HALF_BYTES];
    uint8_t middle[GF_BYTES];
    comb_table(table, b->limb);
    for (uint8_t i = 0; i < count; i++) {
        comb_mul(wide[i], a[i]->limb, table);
    }
    comb_table(table, b->limb + HALF_BYTES);
    for (uint8_t i = 0; i < count; i++) {
        comb_mul(wide[i] + GF_BYTES, a[i]->limb + HALF_BYTES, table);
    }
    add_halves(sum, b);
    comb_table(table, sum);
    for (uint8_t i = 0; i < count; i++) {
        add_halves(sum, a[i]);
        comb_mul(middle, sum, table);
        karatsuba_join(wide[i], middle);
        reduce(r[i], wide[i]);
    }
}

void gf_mul(gf *r, const gf *a, const gf *b) {
    uint8_t wide[1][2 * GF_BYTES];
    multiply(&r, &a, b, 1, wide);
}

void gf_mul_pair(gf *r0, gf *r1, const gf *a0, const gf *a1, const gf *b) {
    uint8_t wide[2][2 * GF_BYTES];
    gf *const results[] = {r0, r1};
    const gf *const operands[] = {a0, a1};
    multiply(results, operands, b, 2, wide);
}

void gf_sqr(gf *r, const gf *a) {
    uint8_t wide[2 * GF_BYTES];
    spread(wide, a);
    reduce(r, wide);
}

void gf_sqrt(gf *r, const gf *a) {
    uint8_t halves[GF_BYTES];
    unzip(halves, a);
    root_join(r, halves);
}
