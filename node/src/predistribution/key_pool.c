#include "predistribution/key_pool.h"

#include <string.h>

const char *mk_pool_objection(const mk_setup *setup) {
    return setup->parameters[RING] <= setup->parameters[POOL] ? NULL : "ring must not exceed pool";
}

uint32_t mk_pool_cycles(const mk_setup *setup) {
    return setup->parameters[RING] * MK_SHUFFLE_LOOKUP_CYCLES;
}

size_t mk_pool_bytes(const mk_setup *setup) {
    return (size_t)setup->parameters[POOL] * MK_KEY_BYTES;
}

size_t mk_pool_ring_bytes(const mk_setup *setup) {
    return (size_t)setup->parameters[RING] * MK_KEY_BYTES;
}

void mk_pool_issue(uint8_t *material, const mk_setup *setup, const uint8_t *pool,
                   const mk_identity *identity) {
    const mk_shuffle ring = mk_shuffle_of(identity->address, setup->parameters[POOL]);
    for (uint32_t i = 0; i < setup->parameters[RING]; i++, material += MK_KEY_BYTES) {
        memcpy(material, pool + (size_t)mk_shuffle_item(&ring, i) * MK_KEY_BYTES, MK_KEY_BYTES);
    }
}

/* The loot is a pool with holes, and a forged ring is issued from it. */
void mk_pool_learn(void *loot, const mk_setup *setup, const mk_credential *captured) {
    const mk_shuffle ring = mk_shuffle_of(captured->identity.address, setup->parameters[POOL]);
    for (uint32_t i = 0; i < setup->parameters[RING]; i++) {
        memcpy((uint8_t *)loot + (size_t)mk_shuffle_item(&ring, i) * MK_KEY_BYTES,
               captured->source_secret + (size_t)i * MK_KEY_BYTES, MK_KEY_BYTES);
    }
}

void mk_pool_forge(uint8_t *material, const void *loot, const mk_setup *setup,
                   const mk_identity *target) {
    mk_pool_issue(material, setup, loot, target);
}

bool mk_pool_key_number(uint32_t *number, const mk_setup *setup, const mk_identity *identity,
                        uint32_t position) {
    if (position >= setup->parameters[RING]) {
        return false;
    }
    const mk_shuffle ring = mk_shuffle_of(identity->address, setup->parameters[POOL]);
    *number = mk_shuffle_item(&ring, position);
    return true;
}
