/* Rings of keys drawn from a pool. The master material is the pool itself. */
#ifndef MOTEKEY_KEY_POOL_H
#define MOTEKEY_KEY_POOL_H

#include "predistribution/shuffle.h"

enum { POOL, RING };

/* clang-format off */
#define MK_POOL_PARAMETERS {"pool", 100000, 1, 10000000}, {"ring", 200, 1, 100000}
/* clang-format on */

#define MK_POOL_FUNCTIONS                                                                          \
    .objection = mk_pool_objection, .modelled_cycles = mk_pool_cycles,                             \
    .master_bytes = mk_pool_bytes, .material_bytes = mk_pool_ring_bytes, .issue = mk_pool_issue,   \
    .loot_bytes = mk_pool_bytes, .learn = mk_pool_learn, .forge = mk_pool_forge,                   \
    .secret_number = mk_pool_key_number

const char *mk_pool_objection(const mk_setup *setup);
uint32_t mk_pool_cycles(const mk_setup *setup);
size_t mk_pool_bytes(const mk_setup *setup);
size_t mk_pool_ring_bytes(const mk_setup *setup);
void mk_pool_issue(uint8_t *material, const mk_setup *setup, const uint8_t *pool,
                   const mk_identity *identity);
void mk_pool_learn(void *loot, const mk_setup *setup, const mk_credential *captured);
void mk_pool_forge(uint8_t *material, const void *loot, const mk_setup *setup,
                   const mk_identity *target);
bool mk_pool_key_number(uint32_t *number, const mk_setup *setup, const mk_identity *identity,
                        uint32_t position);

#endif
