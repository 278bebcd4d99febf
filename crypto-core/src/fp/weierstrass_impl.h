/* The functions of weierstrass.h. Include this once in a file that defines GROUP, FIELD,
 * FIELD_BYTES, and the flash constants GROUP_A and GROUP_B. */

/* The joined names expand to MK_NAME, which cannot run inside its own MK_PASTE. */
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define F(name) JOIN(FIELD, _##name)
#define G(name) JOIN(GROUP, _##name)

#define WINDOW_BITS 4
#define WINDOW_SIZE (1U << WINDOW_BITS)

/* (x/z, y/z); infinity is (0, y, 0) with y other than 0. */
typedef struct {
    FIELD x, y, z;
} projective;

/* r = (p1 + p2)(q1 + q2) - first - second, which is p1 q2 + p2 q1. */
static void cross_sum(FIELD *r, const FIELD *p1, const FIELD *p2, const FIELD *q1, const FIELD *q2,
                      const FIELD *first, const FIELD *second) {
    FIELD sum;
    F(add)(r, p1, p2);
    F(add)(&sum, q1, q2);
    F(mul)(r, r, &sum);
    F(sub)(r, r, first);
    F(sub)(r, r, second);
}

static void triple(FIELD *r, const FIELD *a) {
    FIELD twice;
    F(add)(&twice, a, a);
    F(add)(r, &twice, a);
}

/* The complete addition law of Renes, Costello and Batina, in 17 multiplications. With
 *   u = a xz + 3b zz,   v = a (xx - a zz) + 3b xz,   w = 3 xx + a zz
 * the sum is
 *   (xy (yy - u) - yz v,   w v + (yy + u)(yy - u),   yz (yy + u) + xy w).
 * It also doubles. Only if p - q has order 2 does it give (0, 0, 0), which then persists. */
static void projective_add(projective *r, const projective *p, const projective *q) {
    FIELD xx, yy, zz, xy, xz, yz, u, v, w;
    F(mul)(&xx, &p->x, &q->x);
    F(mul)(&yy, &p->y, &q->y);
    F(mul)(&zz, &p->z, &q->z);
    cross_sum(&xy, &p->x, &p->y, &q->x, &q->y, &xx, &yy);
    cross_sum(&xz, &p->x, &p->z, &q->x, &q->z, &xx, &zz);
    cross_sum(&yz, &p->y, &p->z, &q->y, &q->z, &yy, &zz);

    /* The operands are spent, so r holds the constants. */
    FIELD *a = &r->x;
    FIELD *b3 = &r->y;
    F(load)(a, GROUP_A);
    F(load)(b3, GROUP_B);
    triple(b3, b3);
    F(mul)(&u, a, &xz);
    F(mul)(&w, b3, &zz);
    F(add)(&u, &u, &w);
    F(mul)(&zz, a, &zz);
    F(sub)(&v, &xx, &zz);
    F(mul)(&v, a, &v);
    F(mul)(&w, b3, &xz);
    F(add)(&v, &v, &w);
    triple(&w, &xx);
    F(add)(&w, &w, &zz);

    F(sub)(&xx, &yy, &u);
    F(add)(&yy, &yy, &u);
    F(mul)(&r->x, &xy, &xx);
    F(mul)(&u, &yz, &v);
    F(sub)(&r->x, &r->x, &u);
    F(mul)(&r->y, &w, &v);
    F(mul)(&u, &yy, &xx);
    F(add)(&r->y, &r->y, &u);
    F(mul)(&r->z, &yz, &yy);
    F(mul)(&u, &xy, &w);
    F(add)(&r->z, &r->z, &u);
}

static void from_affine(projective *r, const GROUP *p) {
    r->x = p->x;
    r->y = p->y;
    F(set_one)(&r->z);
}

/* Wipes p. */
static void to_affine(GROUP *r, projective *p, const mk_yield *yield) {
    F(invert)(&p->z, &p->z, yield);
    F(mul)(&r->x, &p->x, &p->z);
    F(mul)(&r->y, &p->y, &p->z);
    mk_wipe(p, sizeof *p);
}

static void double_and_add(projective *total, const GROUP *p, const uint8_t *scalar, size_t length,
                           const mk_yield *yield) {
    projective base;
    size_t next = 0;
    while (!flash_bit(scalar, next)) {
        next++;
    }
    from_affine(&base, p);
    *total = base;
    for (next++; next < 8 * length; next++) {
        mk_pause(yield);
        projective_add(total, total, total);
        if (flash_bit(scalar, next)) {
            mk_pause(yield);
            projective_add(total, total, &base);
        }
    }
    mk_wipe(&base, sizeof base);
}

bool G(mul_public)(GROUP *r, const GROUP *p, const uint8_t *scalar, size_t length,
                   const mk_yield *yield) {
    projective total;
    double_and_add(&total, p, scalar, length, yield);
    bool finite = ~F(zero_mask)(&total.z) & 1U;
    to_affine(r, &total, yield);
    return finite;
}

void G(mul_secret)(GROUP *r, const GROUP *p, const uint8_t *scalar, size_t length) {
    projective multiples[WINDOW_SIZE];
    memset(&multiples[0], 0, sizeof multiples[0]);
    F(set_one)(&multiples[0].y);
    from_affine(&multiples[1], p);
    for (unsigned i = 2; i < WINDOW_SIZE; i++) {
        projective_add(&multiples[i], &multiples[i - 1], &multiples[1]);
    }

    projective total = multiples[0];
    projective chosen = multiples[0];
    for (size_t i = 0; i < 2 * length; i++) {
        unsigned digit = (scalar[i / 2] >> (i % 2 == 0 ? WINDOW_BITS : 0)) & (WINDOW_SIZE - 1);
        for (unsigned j = 0; j < WINDOW_SIZE; j++) {
            mk_limb wanted = limb_zero_mask(digit ^ j);
            F(select)(&chosen.x, &multiples[j].x, wanted);
            F(select)(&chosen.y, &multiples[j].y, wanted);
            F(select)(&chosen.z, &multiples[j].z, wanted);
        }
        for (unsigned j = 0; i > 0 && j < WINDOW_BITS; j++) {
            projective_add(&total, &total, &total);
        }
        projective_add(&total, &total, &chosen);
    }
    mk_wipe(&chosen, sizeof chosen);
    to_affine(r, &total, NULL);
}

void G(right_side)(FIELD *r, const FIELD *x) {
    FIELD constant;
    F(sqr)(r, x);
    F(load)(&constant, GROUP_A);
    F(add)(r, r, &constant);
    F(mul)(r, r, x);
    F(load)(&constant, GROUP_B);
    F(add)(r, r, &constant);
}

mk_status G(decode_on_curve)(GROUP *r, const uint8_t *bytes) {
    FIELD left, right;
    if (!F(decode)(&r->x, bytes) || !F(decode)(&r->y, bytes + FIELD_BYTES)) {
        return MK_BAD_ENCODING;
    }
    F(sqr)(&left, &r->y);
    G(right_side)(&right, &r->x);
    F(sub)(&left, &left, &right);
    return F(zero_mask)(&left) != 0 ? MK_OK : MK_NOT_ON_CURVE;
}

mk_status G(decode)(GROUP *r, const uint8_t *bytes, const mk_yield *yield) {
    mk_status status = G(decode_on_curve)(r, bytes);
    if (status != MK_OK) {
        return status;
    }
    projective multiple;
    double_and_add(&multiple, r, GROUP_ORDER, sizeof GROUP_ORDER, yield);
    mk_limb infinite = F(zero_mask)(&multiple.z) & (mk_limb)~F(zero_mask)(&multiple.y);
    return infinite != 0 ? MK_OK : MK_NOT_IN_SUBGROUP;
}

void G(encode)(uint8_t *bytes, const GROUP *p) {
    F(encode)(bytes, &p->x);
    F(encode)(bytes + FIELD_BYTES, &p->y);
}
