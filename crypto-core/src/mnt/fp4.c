#include "mnt/fp4.h"

/* (a + b w)(c + d w) = (a c + b d i) + ((a + b)(c + d) - a c - b d) w */
void fp4_mul(fp4 *f, const fp4 *g) {
    fp2 middle, high;
    fp2_add(&middle, &f->a, &f->b);
    fp2_add(&high, &g->a, &g->b);
    fp2_mul(&middle, &middle, &high);
    fp2_mul(&high, &f->b, &g->b);
    fp2_mul(&f->a, &f->a, &g->a);
    fp2_sub(&f->b, &middle, &f->a);
    fp2_sub(&f->b, &f->b, &high);
    fp2_add_times_i(&f->a, &f->a, &high);
}

/* (a + b w)(c + w) = (a c + b i) + (a + b c) w */
void fp4_mul_monic(fp4 *f, const fp2 *c) {
    fp2 low;
    fp2_mul(&low, &f->a, c);
    fp2_add_times_i(&low, &low, &f->b);
    fp2_mul(&f->b, &f->b, c);
    fp2_add(&f->b, &f->b, &f->a);
    f->a = low;
}

/* ((a + b)(a + b i) - (a b + a b i)) + 2 a b w */
void fp4_sqr(fp4 *f) {
    fp2 product, sum;
    fp2_mul(&product, &f->a, &f->b);
    fp2_add(&sum, &f->a, &f->b);
    fp2_add_times_i(&f->a, &f->a, &f->b);
    fp2_mul(&f->a, &f->a, &sum);
    fp2_add_times_i(&sum, &product, &product);
    fp2_sub(&f->a, &f->a, &sum);
    fp2_add(&f->b, &product, &product);
}

/* As a^2 - b^2 i = 1, the square is (2 a^2 - 1) + 2 a b w. */
void fp4_sqr_unitary(fp4 *f) {
    fp one;
    fp_set_one(&one);
    fp2_mul(&f->b, &f->a, &f->b);
    fp2_add(&f->b, &f->b, &f->b);
    fp2_sqr(&f->a, &f->a);
    fp2_add(&f->a, &f->a, &f->a);
    fp_sub(&f->a.c0, &f->a.c0, &one);
}

/* i^p = -i, and w^p = w sqrt(-1) for the root that params.h holds. */
void fp4_frobenius(fp4 *f) {
    fp_neg(&f->a.c1, &f->a.c1);
    fp_neg(&f->b.c1, &f->b.c1);
    fp_mul_constant(&f->b.c0, &f->b.c0, FP_ROOT_OF_MINUS_ONE);
    fp_mul_constant(&f->b.c1, &f->b.c1, FP_ROOT_OF_MINUS_ONE);
}

/* conj(f)^2 / (a^2 - b^2 i) */
void fp4_make_unitary(fp4 *f, const mk_yield *yield) {
    fp2 norm, square;
    fp2_sqr(&norm, &f->a);
    fp2_sqr(&square, &f->b);
    fp2_neg(&square, &square);
    fp2_add_times_i(&norm, &norm, &square);
    fp2_invert(&norm, &norm, yield);
    fp4_conjugate(f);
    fp4_sqr(f);
    fp2_mul(&f->a, &f->a, &norm);
    fp2_mul(&f->b, &f->b, &norm);
}
