/* In the comments, n is FP2_MINUS_I_SQUARED: a number so small that adding beats multiplying. */
#include "fp/fp2.h"

void fp2_add(fp2 *r, const fp2 *a, const fp2 *b) {
    fp_add(&r->c0, &a->c0, &b->c0);
    fp_add(&r->c1, &a->c1, &b->c1);
}

void fp2_sub(fp2 *r, const fp2 *a, const fp2 *b) {
    fp_sub(&r->c0, &a->c0, &b->c0);
    fp_sub(&r->c1, &a->c1, &b->c1);
}

void fp2_neg(fp2 *r, const fp2 *a) {
    fp_neg(&r->c0, &a->c0);
    fp_neg(&r->c1, &a->c1);
}

/* r = a - n b. r is not b. */
static void sub_n_times(fp *r, const fp *a, const fp *b) {
    fp_sub(r, a, b);
    for (int i = 1; i < FP2_MINUS_I_SQUARED; i++) {
        fp_sub(r, r, b);
    }
}

/* Karatsuba: (a0 b0 - n a1 b1) + ((a0 + a1)(b0 + b1) - a0 b0 - a1 b1) i. */
void fp2_mul(fp2 *r, const fp2 *a, const fp2 *b) {
    fp_wide low;
    fp_wide high;
    fp_wide middle;
    fp a_sum;
    fp b_sum;
    fp_add(&a_sum, &a->c0, &a->c1);
    fp_add(&b_sum, &b->c0, &b->c1);
    fp_mul_wide(&middle, &a_sum, &b_sum);
    fp_mul_wide(&low, &a->c0, &b->c0);
    fp_mul_wide(&high, &a->c1, &b->c1);
    fp_sub_wide(&middle, &middle, &low);
    fp_sub_wide(&middle, &middle, &high);
    for (int i = 0; i < FP2_MINUS_I_SQUARED; i++) {
        fp_sub_wide(&low, &low, &high);
    }
    fp_reduce(&r->c0, &low);
    fp_reduce(&r->c1, &middle);
}

/* ((a0 + a1)(a0 - n a1) + (n - 1) a0 a1) + 2 a0 a1 i */
void fp2_sqr(fp2 *r, const fp2 *a) {
    fp sum;
    fp difference;
    fp_add(&sum, &a->c0, &a->c1);
    sub_n_times(&difference, &a->c0, &a->c1);
    fp_mul(&r->c1, &a->c0, &a->c1);
    fp_mul(&r->c0, &sum, &difference);
    for (int i = 1; i < FP2_MINUS_I_SQUARED; i++) {
        fp_add(&r->c0, &r->c0, &r->c1);
    }
    fp_add(&r->c1, &r->c1, &r->c1);
}

void fp2_scale(fp2 *r, const fp2 *a, const fp *factor) {
    fp_mul(&r->c0, &a->c0, factor);
    fp_mul(&r->c1, &a->c1, factor);
}

void fp2_add_times_i(fp2 *r, const fp2 *a, const fp2 *b) {
    fp real;
    sub_n_times(&real, &a->c0, &b->c1);
    fp_add(&r->c1, &a->c1, &b->c0);
    r->c0 = real;
}

void fp2_norm(fp *r, const fp2 *a) {
    fp square;
    fp_sqr(&square, &a->c1);
    fp_sqr(r, &a->c0);
    for (int i = 0; i < FP2_MINUS_I_SQUARED; i++) {
        fp_add(r, r, &square);
    }
}

void fp2_invert(fp2 *r, const fp2 *a, const mk_yield *yield) {
    fp norm;
    fp2_norm(&norm, a);
    fp_invert(&norm, &norm, yield);
    fp2_scale(r, a, &norm);
    fp_neg(&r->c1, &r->c1);
}
