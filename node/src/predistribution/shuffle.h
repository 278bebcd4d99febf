/* A public, random-looking order of 0 .. size - 1 for each address. A node's ring is the start of
 * its order, so a peer can work the ring out from the address, with no list in RAM or on the air.
 */
#ifndef MOTEKEY_SHUFFLE_H
#define MOTEKEY_SHUFFLE_H

#include "motekey/scheme.h"

/* Modelled: one item and one position on an 8-bit CPU, at some 200 cycles for each of 8 rounds. */
#define MK_SHUFFLE_LOOKUP_CYCLES 1600

typedef struct {
    uint32_t size, side, seed;
} mk_shuffle;

/* `size` is 1 to 2^30. */
mk_shuffle mk_shuffle_of(const uint8_t address[MK_ADDRESS_BYTES], uint32_t size);
uint32_t mk_shuffle_item(const mk_shuffle *shuffle, uint32_t position);
uint32_t mk_shuffle_position(const mk_shuffle *shuffle, uint32_t item);

/* What two rings share: how many items, and the lowest, with its position in the first ring. */
typedef struct {
    uint32_t count, lowest, lowest_position;
} mk_overlap;

mk_overlap mk_overlap_of(const mk_identity *own, const mk_identity *peer, uint32_t size,
                         uint32_t ring, const mk_yield *yield);

#endif
