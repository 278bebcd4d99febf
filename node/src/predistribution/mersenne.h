/* Arithmetic modulo 2^127 - 1, whose elements are as long as a key. Constant time. */
#ifndef MOTEKEY_MERSENNE_H
#define MOTEKEY_MERSENNE_H

#include <string.h>

#include "motekey/suite.h"

#define ELEMENT_BYTES 16
#define TOP_LIMB_MASK 0x7fffffffUL

/* Below 2^127, so zero has two forms until element_store. */
typedef struct {
    uint32_t limb[4];
} element;

/* Any 128-bit value but the largest, with its top bit folded back in. */
static inline element element_fold(element a) {
    uint64_t carry = a.limb[3] >> 31;
    a.limb[3] &= TOP_LIMB_MASK;
    for (int i = 0; i < 4; i++) {
        carry += a.limb[i];
        a.limb[i] = (uint32_t)carry;
        carry >>= 32;
    }
    return a;
}

static inline element element_add(element a, element b) {
    uint64_t carry = 0;
    for (int i = 0; i < 4; i++) {
        carry += (uint64_t)a.limb[i] + b.limb[i];
        a.limb[i] = (uint32_t)carry;
        carry >>= 32;
    }
    return element_fold(a);
}

static inline element element_sub(element a, element b) {
    element negated = {{~b.limb[0], ~b.limb[1], ~b.limb[2], ~b.limb[3] & TOP_LIMB_MASK}};
    return element_add(a, negated);
}

/* Only the low `b_limbs` of b count: 2 for an address, and 4 otherwise. */
static inline element element_mul(element a, element b, int b_limbs) {
    uint32_t wide[8] = {0};
    for (int j = 0; j < b_limbs; j++) {
        uint64_t carry = 0;
        for (int i = 0; i < 4; i++) {
            carry += (uint64_t)a.limb[i] * b.limb[j] + wide[i + j];
            wide[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
        wide[j + 4] = (uint32_t)carry;
    }
    element low = {{wide[0], wide[1], wide[2], wide[3] & TOP_LIMB_MASK}};
    element high;
    for (int i = 0; i < 4; i++) {
        high.limb[i] = wide[i + 3] >> 31 | wide[i + 4] << 1;
    }
    return element_add(low, high);
}

/* a^(2^127 - 3): every bit of the exponent is set but the second lowest. */
static inline element element_invert(element a) {
    element power = a;
    for (int bit = 125; bit >= 0; bit--) {
        power = element_mul(power, power, 4);
        power = bit == 1 ? power : element_mul(power, a, 4);
    }
    return power;
}

static inline uint32_t load_limb(const uint8_t *b) {
    return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
}

/* Big-endian, without the top bit. */
static inline element element_load(const uint8_t bytes[ELEMENT_BYTES]) {
    element a = {{load_limb(bytes + 12), load_limb(bytes + 8), load_limb(bytes + 4),
                  load_limb(bytes) & TOP_LIMB_MASK}};
    return a;
}

static inline void element_store(uint8_t bytes[ELEMENT_BYTES], element a) {
    uint32_t ones = a.limb[0] & a.limb[1] & a.limb[2] & (a.limb[3] | (uint32_t)~TOP_LIMB_MASK);
    uint32_t keep = (uint32_t)(((uint64_t)ones + 1) >> 32) - 1;
    for (size_t i = 0; i < 4; i++) {
        mk_store_be32(bytes + 4 * i, a.limb[3 - i] & keep);
    }
}

static inline element element_of_address(const uint8_t address[MK_ADDRESS_BYTES]) {
    element a = {{load_limb(address + 4), load_limb(address), 0, 0}};
    return a;
}

#endif
