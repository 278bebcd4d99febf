/* The reduced Tate pairing on an MNT curve with k = 4, in constant time. */
#ifndef MOTEKEY_MNT_TATE_H
#define MOTEKEY_MNT_TATE_H

#include "mnt/fp4.h"
#include "mnt/lines.h"

#define tate_product MK_NAME(tate_product)
#define tate_precompute MK_NAME(tate_precompute)
#define tate_precomputed MK_NAME(tate_precomputed)

#define STORED_LINE_BYTES (2 * FP_BYTES)
#define STORED_LINES_BYTES (sizeof MILLER_STEPS * STORED_LINE_BYTES)

/* The caller sets p, of order r, and q, of any order but 2. The pairing destroys q. */
typedef struct {
    g1 p;
    g2 q;
    walk t;
} tate_pair;

/* Where stored lines come from. On a mote they lie in flash that no data pointer reaches. */
typedef struct {
    void (*read)(void *context, uint8_t bytes[STORED_LINE_BYTES], size_t offset);
    void *context;
} line_store;

/* The product of e(p, q) over the pairs. They share the loop's squarings and the final power. */
void tate_product(fp4 *f, tate_pair *pairs, size_t count, const mk_yield *yield);

/* Writes STORED_LINES_BYTES: for each step the line y - slope x + constant, as slope || constant.
 */
void tate_precompute(uint8_t *lines, const g1 *p);

/* e(p, q) from p's stored lines. Destroys q. */
void tate_precomputed(fp4 *f, const line_store *lines, g2 *q, const mk_yield *yield);

#endif
