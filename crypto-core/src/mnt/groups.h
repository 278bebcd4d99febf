/* g1 is the curve over Fp, home of source points. g2 is its quadratic twist over Fp2, home of sink
 * points. See fp/weierstrass.h. */
#ifndef MOTEKEY_MNT_GROUPS_H
#define MOTEKEY_MNT_GROUPS_H

#include "fp/fp2.h"
#include "fp/weierstrass.h"

#define G1_BYTES (2 * FP_BYTES)
#define G2_BYTES (2 * FP2_BYTES)

#define g1_right_side MK_NAME(g1_right_side)
#define g1_decode_on_curve MK_NAME(g1_decode_on_curve)
#define g1_decode MK_NAME(g1_decode)
#define g1_encode MK_NAME(g1_encode)
#define g1_mul_public MK_NAME(g1_mul_public)
#define g1_mul_secret MK_NAME(g1_mul_secret)
#define g2_right_side MK_NAME(g2_right_side)
#define g2_decode_on_curve MK_NAME(g2_decode_on_curve)
#define g2_decode MK_NAME(g2_decode)
#define g2_encode MK_NAME(g2_encode)
#define g2_mul_public MK_NAME(g2_mul_public)
#define g2_mul_secret MK_NAME(g2_mul_secret)

MK_DECLARE_GROUP(g1, fp);
MK_DECLARE_GROUP(g2, fp2);

#endif
