/* The square roots need p = 5 (mod 8) and i^2 = -2. */
#include "mnt/hash.h"

#include "common/identity.h"

/* If a is a square, r^2 a = 1 and the mask is set. Otherwise r^2 (-a/2) = 1.
 *
 * Atkin: with v = (2a)^((p-5)/8), j = 2a v^2 is a fourth root of unity, and j^2 = -1 just when a is
 * a square. Then r = v (j - 1). For j = -1, r = 2v, and for j = 1, r = 2v sqrt(-1). */
static mk_limb inverse_root(fp *r, const fp *a, const mk_yield *yield) {
    fp v, j, one, other;
    fp_set_one(&one);
    fp_add(&j, a, a);
    fp_pow(&v, &j, FP_ROOT_EXPONENT, yield);
    fp_mul(&j, &j, &v);
    fp_mul(&j, &j, &v);

    fp_add(r, &v, &v);
    fp_mul_constant(&other, r, FP_ROOT_OF_MINUS_ONE);
    fp_select(r, &other, fp_equal_mask(&j, &one));

    fp_sub(&other, &j, &one);
    fp_mul(&other, &other, &v);
    fp_sqr(&j, &j);
    fp_add(&j, &j, &one);
    mk_limb square = fp_zero_mask(&j);
    fp_select(r, &other, square);
    return square;
}

static bool fp_sqrt(fp *r, const fp *a, const mk_yield *yield) {
    fp root;
    mk_limb square = inverse_root(&root, a, yield);
    fp_mul(r, &root, a);
    return square != 0;
}

/* With n^2 the norm of a, d = (a0 + n)/2 is either r0^2 or -2 r1^2, and 2 r0 r1 = a1 gives the
 * other coordinate. That makes two exponentiations and no inversion. It takes an a in Fp for a
 * non-square if d = 0, which no hash will ever hit. */
static bool fp2_sqrt(fp2 *r, const fp2 *a, const mk_yield *yield) {
    fp d, inverse, own, other;
    fp2_norm(&d, a);
    if (!fp_sqrt(&d, &d, yield)) {
        return false;
    }
    fp_add(&d, &d, &a->c0);
    fp_mul_constant(&d, &d, FP_HALF);
    mk_limb d_is_square = inverse_root(&inverse, &d, yield);
    fp_mul(&other, &a->c1, &inverse);
    fp_mul_constant(&other, &other, FP_HALF);
    fp_mul(&own, &d, &inverse);

    r->c0 = other;
    fp_mul_constant(&r->c1, &own, FP_HALF);
    fp_neg(&r->c1, &r->c1);
    fp_select(&r->c0, &own, d_is_square);
    fp_select(&r->c1, &other, d_is_square);
    return fp_zero_mask(&d) == 0;
}

/* Sets x, and puts y^2 in y. */
static MK_OWN_FRAME void source_candidate(g1 *r, const uint8_t *network,
                                          const mk_identity *identity) {
    uint8_t digest[FP_DIGEST_BYTES];
    mk_hash_identity(digest, sizeof digest, network, SUITE_ID, identity, MK_ROLE_SOURCE);
    fp_from_digest(&r->x, digest);
    g1_right_side(&r->y, &r->x);
}

static MK_OWN_FRAME void sink_candidate(g2 *r, const uint8_t *network,
                                        const mk_identity *identity) {
    uint8_t digest[2 * FP_DIGEST_BYTES];
    mk_hash_identity(digest, sizeof digest, network, SUITE_ID, identity, MK_ROLE_SINK);
    fp_from_digest(&r->x.c0, digest);
    fp_from_digest(&r->x.c1, digest + FP_DIGEST_BYTES);
    g2_right_side(&r->y, &r->x);
}

bool source_hash_lands_var(const uint8_t network[MK_NETWORK_BYTES], const mk_identity *identity) {
    g1 candidate;
    source_candidate(&candidate, network, identity);
    return fp_is_square_var(&candidate.y);
}

bool sink_hash_lands_var(const uint8_t network[MK_NETWORK_BYTES], const mk_identity *identity) {
    g2 candidate;
    sink_candidate(&candidate, network, identity);
    fp2_norm(&candidate.x.c0, &candidate.y);
    return fp_is_square_var(&candidate.x.c0);
}

bool hash_source(g1 *r, const uint8_t network[MK_NETWORK_BYTES], const mk_identity *identity,
                 const mk_yield *yield) {
    fp negated;
    mk_pause(yield);
    source_candidate(r, network, identity);
    if (!fp_sqrt(&r->y, &r->y, yield)) {
        return false;
    }
    fp_neg(&negated, &r->y);
    fp_select(&r->y, &negated, fp_odd_mask(&r->y));
    return g1_mul_public(r, r, COFACTOR, sizeof COFACTOR, yield);
}

bool hash_sink(g2 *r, const uint8_t network[MK_NETWORK_BYTES], const mk_identity *identity,
               const mk_yield *yield) {
    fp2 negated;
    mk_pause(yield);
    sink_candidate(r, network, identity);
    if (!fp2_sqrt(&r->y, &r->y, yield)) {
        return false;
    }
    fp2_neg(&negated, &r->y);
    fp2_select(&r->y, &negated, fp_odd_mask(&r->y.c0));
    return true;
}
