/* Declares a group of points on y^2 = x^3 + a x + b. weierstrass_impl.h defines its functions. */
#ifndef MOTEKEY_WEIERSTRASS_H
#define MOTEKEY_WEIERSTRASS_H

#include "common/platform.h"

/* For a group g, whose points are affine and never infinity:
 *
 *   g_right_side(r, x)             r = x^3 + a x + b; r is not x
 *   g_decode_on_curve(r, bytes)    only for a point whose order was checked before
 *   g_decode(r, bytes, yield)      accepts only points of order r
 *   g_encode(bytes, p)
 *   g_mul_public(r, p, k, ...)     r = k p for a public k in flash; false if that is infinity
 *   g_mul_secret(r, p, k, ...)     r = k p in constant time, for p of order r and 0 < k < r. Its
 *                                  table is too large for a mote.
 *
 * The caller maps these names through MK_NAME first. Scalars are big-endian, and in a
 * multiplication r may be p. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define MK_DECLARE_GROUP(g, field)                                                                 \
    typedef struct {                                                                               \
        field x, y;                                                                                \
    } g;                                                                                           \
    void g##_right_side(field *r, const field *x);                                                 \
    mk_status g##_decode_on_curve(g *r, const uint8_t *bytes);                                     \
    mk_status g##_decode(g *r, const uint8_t *bytes, const mk_yield *yield);                       \
    void g##_encode(uint8_t *bytes, const g *p);                                                   \
    bool g##_mul_public(g *r, const g *p, const uint8_t *scalar, size_t length,                    \
                        const mk_yield *yield);                                                    \
    void g##_mul_secret(g *r, const g *p, const uint8_t *scalar, size_t length)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
