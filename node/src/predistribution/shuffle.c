/* A Feistel network on a square, walked again until it lands below `size`. Nothing here is secret.
 */
#include "predistribution/shuffle.h"

static uint32_t mix(uint32_t x) {
    x = (x ^ x >> 16) * 0x85ebca6bUL;
    x = (x ^ x >> 13) * 0xc2b2ae35UL;
    return x ^ x >> 16;
}

mk_shuffle mk_shuffle_of(const uint8_t address[MK_ADDRESS_BYTES], uint32_t size) {
    uint32_t below = 0; /* the largest number whose square is below size */
    for (uint32_t bit = 1UL << 14; bit > 0; bit >>= 1) {
        below |= (below | bit) * (below | bit) < size ? bit : 0;
    }
    mk_shuffle shuffle = {size, below + 1,
                          mix(mix(mk_load_be32(address)) ^ mk_load_be32(address + 4))};
    return shuffle;
}

/* A small square needs more rounds to look uniform. */
static uint32_t rounds(const mk_shuffle *shuffle) { return shuffle->side < 32 ? 12 : 4; }

static uint32_t round_step(const mk_shuffle *shuffle, uint32_t round, uint32_t half) {
    return (mix(shuffle->seed + (round << 15 | half) * 0x9e3779b1UL) >> 16) * shuffle->side >> 16;
}

static uint32_t add_on_side(const mk_shuffle *shuffle, uint32_t a, uint32_t b) {
    return a + b >= shuffle->side ? a + b - shuffle->side : a + b;
}

static uint32_t permute(const mk_shuffle *shuffle, uint32_t value, bool backwards) {
    do {
        uint32_t half[2] = {value / shuffle->side, value % shuffle->side};
        for (uint32_t i = 0; i < rounds(shuffle); i++) {
            uint32_t round = backwards ? rounds(shuffle) - 1 - i : i;
            uint32_t step = round_step(shuffle, round, half[1 - round % 2]);
            half[round % 2] =
                add_on_side(shuffle, half[round % 2], backwards ? shuffle->side - step : step);
        }
        value = half[0] * shuffle->side + half[1];
    } while (value >= shuffle->size);
    return value;
}

uint32_t mk_shuffle_item(const mk_shuffle *shuffle, uint32_t position) {
    return permute(shuffle, position, false);
}

uint32_t mk_shuffle_position(const mk_shuffle *shuffle, uint32_t item) {
    return permute(shuffle, item, true);
}

mk_overlap mk_overlap_of(const mk_identity *own, const mk_identity *peer, uint32_t size,
                         uint32_t ring, const mk_yield *yield) {
    const mk_shuffle ours = mk_shuffle_of(own->address, size);
    const mk_shuffle theirs = mk_shuffle_of(peer->address, size);
    mk_overlap overlap = {0, size, 0};
    for (uint32_t position = 0; position < ring; position++) {
        mk_pause(yield);
        uint32_t item = mk_shuffle_item(&ours, position);
        if (mk_shuffle_position(&theirs, item) < ring) {
            overlap.count++;
            overlap.lowest_position = item < overlap.lowest ? position : overlap.lowest_position;
            overlap.lowest = item < overlap.lowest ? item : overlap.lowest;
        }
    }
    return overlap;
}
