/* The kernels of fp/fp.h in assembly, which generator/prime.py writes for each suite. */
#ifndef MOTEKEY_AVR_FP_KERNELS_H
#define MOTEKEY_AVR_FP_KERNELS_H

#include "fp/fp_type.h"

#define fp_add MK_NAME(fp_add)
#define fp_sub MK_NAME(fp_sub)
#define fp_sub_wide MK_NAME(fp_sub_wide)
#define fp_mul_wide MK_NAME(fp_mul_wide)
#define fp_sqr_wide MK_NAME(fp_sqr_wide)
#define fp_reduce MK_NAME(fp_reduce)

void fp_add(fp *r, const fp *a, const fp *b);
void fp_sub(fp *r, const fp *a, const fp *b);
void fp_sub_wide(fp_wide *t, const fp_wide *u, const fp_wide *v);
void fp_mul_wide(fp_wide *t, const fp *a, const fp *b);
void fp_sqr_wide(fp_wide *t, const fp *a);
void fp_reduce(fp *r, fp_wide *t);

#endif
