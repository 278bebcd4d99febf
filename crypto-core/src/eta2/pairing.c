/* Algorithm 1 of Szczechowiak, Kargl, Scott and Collier (WiSec 2009), for the distortion map
 * (x, y) -> (x + s + 1, y + s x + t). */
#include "eta2/pairing.h"

#define HALF_DEGREE ((GF_BITS + 1) / 2)

/* line = u (xP + xQ) + yP + yQ + xP + (u + xQ) s, where u comes in as line->c1. */
static void evaluate_line(gf2 *line, const point *p, const point *q) {
    gf_add(&line->c0, &p->x, &q->x);
    gf_mul(&line->c0, &line->c0, &line->c1);
    gf_add(&line->c0, &line->c0, &p->y);
    gf_add(&line->c0, &line->c0, &q->y);
    gf_add(&line->c0, &line->c0, &p->x);
    gf_add(&line->c1, &line->c1, &q->x);
}

/* Each step takes 7 multiplications, 2 squarings and 2 square roots. */
static MK_OWN_FRAME void miller_loop(gf4 *f, point *p, point *q, const mk_yield *yield) {
    /* With u = xP + 1, line 3 of the algorithm is the loop's line, plus a constant. */
    f->a.c1 = p->x;
    gf_add_bit(&f->a.c1, 1);
    evaluate_line(&f->a, p, q);
    gf_add_bit(&f->a.c0, CURVE_B);
    gf_set_bit(&f->b.c0, 1);
    gf_set_bit(&f->b.c1, 0);

    gf2 line;
    for (unsigned i = 0; i < HALF_DEGREE; i++) {
        line.c1 = p->x;
        gf_sqrt(&p->x, &p->x);
        gf_sqrt(&p->y, &p->y);
        evaluate_line(&line, p, q);
        gf4_mul_line(f, &line);
        gf_sqr(&q->x, &q->x);
        gf_sqr(&q->y, &q->y);
        mk_pause(yield);
    }
    mk_wipe(&line, sizeof line);
}

/* The exponent is (2^2m - 1)(2^m -+ 2^((m+1)/2) + 1), with minus for CURVE_B = 0. */
static MK_OWN_FRAME void final_exponentiation(gf4 *f, const mk_yield *yield) {
    gf4_make_unitary(f, yield);
    gf4 factor = *f;
    gf4_frobenius(f);
    gf4_mul(f, &factor);
    gf4_sqr_times(&factor, HALF_DEGREE, yield);
    if (CURVE_B == 0) {
        gf4_conjugate(&factor);
    }
    gf4_mul(f, &factor);
    mk_wipe(&factor, sizeof factor);
}

void eta_pairing(gf4 *f, point *p, point *q, const mk_yield *yield) {
    miller_loop(f, p, q, yield);
    final_exponentiation(f, yield);
}
