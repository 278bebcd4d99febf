/* The eta_T pairing in characteristic 2. */
#ifndef MOTEKEY_ETA2_PAIRING_H
#define MOTEKEY_ETA2_PAIRING_H

#include "eta2/curve.h"
#include "eta2/tower.h"

#define eta_pairing MK_NAME(eta_pairing)

/* f = eta_T(p, q), in constant time. p has order r and q any order. Both points serve as working
 * memory and are destroyed. */
void eta_pairing(gf4 *f, point *p, point *q, const mk_yield *yield);

#endif
