/* Blom's key spaces. A space is a random symmetric polynomial f(x, y) of degree lambda in each
 * variable. Node A holds the coefficients of f(A, y), and shares f(A, B) with node B. */
#ifndef MOTEKEY_KEY_SPACES_H
#define MOTEKEY_KEY_SPACES_H

#include "predistribution/shuffle.h"

/* A scheme that declares only lambda has one space. */
enum { LAMBDA, SPACES, SPACES_PER_NODE };

#define MK_MAX_LAMBDA 1000

#define MK_SPACES_FUNCTIONS                                                                        \
    .objection = mk_spaces_objection, .modelled_cycles = mk_spaces_cycles,                         \
    .master_bytes = mk_spaces_master_bytes, .material_bytes = mk_spaces_material_bytes,            \
    .issue = mk_spaces_issue, .loot_bytes = mk_spaces_loot_bytes, .learn = mk_spaces_learn,        \
    .forge = mk_spaces_forge, .secret_number = mk_spaces_number,                                   \
    .captures_to_break = mk_spaces_terms

mk_status mk_spaces_derive(uint8_t key[MK_KEY_BYTES], const mk_setup *setup,
                           const mk_credential *own, const mk_identity *peer, mk_role role,
                           const mk_yield *yield);
const char *mk_spaces_objection(const mk_setup *setup);
uint32_t mk_spaces_cycles(const mk_setup *setup);
size_t mk_spaces_master_bytes(const mk_setup *setup);
size_t mk_spaces_material_bytes(const mk_setup *setup);
void mk_spaces_issue(uint8_t *material, const mk_setup *setup, const uint8_t *master,
                     const mk_identity *identity);
size_t mk_spaces_loot_bytes(const mk_setup *setup);
void mk_spaces_learn(void *loot, const mk_setup *setup, const mk_credential *captured);
void mk_spaces_forge(uint8_t *material, const void *loot, const mk_setup *setup,
                     const mk_identity *target);
bool mk_spaces_number(uint32_t *number, const mk_setup *setup, const mk_identity *identity,
                      uint32_t position);
/* lambda + 1 */
uint32_t mk_spaces_terms(const mk_setup *setup);

#endif
