#include "mnt/lines.h"

void walk_start(walk *t, const g1 *base) {
    t->x = base->x;
    t->y = base->y;
    fp_set_one(&t->z);
}

/* 7 multiplications and 4 squarings. With m = 3 (x - z^2)(x + z^2) and s = 4 x y^2:
 *   x3 = m^2 - 2s,   y3 = m (s - x3) - 8 y^4,   z3 = 2 y z,
 * and the tangent is (z3 z^2) y - (m z^2) x + (m x - 2 y^2). */
static void tangent(line *l, walk *t) {
    fp zz, m, s, yy2;
    fp_sqr(&zz, &t->z);
    fp_sub(&m, &t->x, &zz);
    fp_add(&s, &t->x, &zz);
    fp_mul(&s, &m, &s);
    fp_add(&m, &s, &s);
    fp_add(&m, &m, &s);
    fp_sqr(&yy2, &t->y);
    fp_add(&yy2, &yy2, &yy2);
    fp_mul(&t->z, &t->y, &t->z);
    fp_add(&t->z, &t->z, &t->z);

    fp_mul(&l->y_factor, &t->z, &zz);
    fp_mul(&l->x_factor, &m, &zz);
    fp_mul(&l->constant, &m, &t->x);
    fp_sub(&l->constant, &l->constant, &yy2);

    fp_mul(&s, &t->x, &yy2);
    fp_add(&s, &s, &s);
    fp_sqr(&t->x, &m);
    fp_sub(&t->x, &t->x, &s);
    fp_sub(&t->x, &t->x, &s);
    fp_sub(&s, &s, &t->x);

    fp_wide sum, square;
    fp_mul_wide(&sum, &m, &s);
    fp_sqr_wide(&square, &yy2);
    fp_sub_wide(&sum, &sum, &square);
    fp_sub_wide(&sum, &sum, &square);
    fp_reduce(&t->y, &sum);
}

/* 10 multiplications and 3 squarings. With run = px z^2 - x, rise = py z^3 - y and v = x run^2:
 *   x3 = rise^2 - run^3 - 2v,   y3 = rise (v - x3) - y run^3,   z3 = z run,
 * and the chord is z3 y - rise x + (rise px - z3 py). */
static void chord(line *l, walk *t, const fp *px, const fp *py) {
    fp run, cube, v;
    fp *rise = &l->x_factor;
    fp_sqr(&v, &t->z);
    fp_mul(&run, px, &v);
    fp_sub(&run, &run, &t->x);
    fp_mul(&v, &v, &t->z);
    fp_mul(rise, py, &v);
    fp_sub(rise, rise, &t->y);

    fp_mul(&t->z, &t->z, &run);
    fp_sqr(&v, &run);
    fp_mul(&cube, &v, &run);
    fp_mul(&v, &v, &t->x);
    fp_sqr(&t->x, rise);
    fp_sub(&t->x, &t->x, &cube);
    fp_sub(&t->x, &t->x, &v);
    fp_sub(&t->x, &t->x, &v);
    fp_sub(&v, &v, &t->x);
    fp_mul_sub(&t->y, rise, &v, &t->y, &cube);

    l->y_factor = t->z;
    fp_mul_sub(&l->constant, rise, px, &t->z, py);
}

void walk_step(line *l, walk *t, const g1 *base, uint8_t step) {
    if (step == STEP_DOUBLE) {
        tangent(l, t);
    } else if (step == STEP_ADD) {
        chord(l, t, &base->x, &base->y);
    } else {
        fp negated;
        fp_neg(&negated, &base->y);
        chord(l, t, &base->x, &negated);
    }
}
