/* A worked example. Nodes fall into teams by address, and every two teams share a key. */
#include <string.h>

#include "motekey/scheme.h"

enum { TEAMS };

static uint32_t team_of(const mk_setup *setup, const mk_identity *identity) {
    return mk_load_be32(identity->address + 4) % setup->parameters[TEAMS];
}

/* The master material is a square of keys, of which the half with row <= column is used. */
static size_t offset(const mk_setup *setup, size_t a, size_t b) {
    return ((a < b ? a : b) * setup->parameters[TEAMS] + (a < b ? b : a)) * MK_KEY_BYTES;
}

static size_t material_bytes(const mk_setup *setup) {
    return (size_t)setup->parameters[TEAMS] * MK_KEY_BYTES;
}

static size_t master_bytes(const mk_setup *setup) {
    return setup->parameters[TEAMS] * material_bytes(setup);
}

static void issue(uint8_t *material, const mk_setup *setup, const uint8_t *master,
                  const mk_identity *identity) {
    for (size_t team = 0; team < setup->parameters[TEAMS]; team++) {
        memcpy(material + team * MK_KEY_BYTES,
               master + offset(setup, team, team_of(setup, identity)), MK_KEY_BYTES);
    }
}

static mk_status derive(uint8_t key[MK_KEY_BYTES], const mk_setup *setup, const mk_credential *own,
                        const mk_identity *peer, mk_role role, const mk_yield *yield) {
    (void)yield;
    const uint8_t *shared = own->source_secret + (size_t)team_of(setup, peer) * MK_KEY_BYTES;
    mk_key_from_value(key, shared, MK_KEY_BYTES, 0, own, peer, role);
    return MK_OK;
}

/* The attacker rebuilds as much of the master material as it can, and issues from that. */
static void learn(void *loot, const mk_setup *setup, const mk_credential *captured) {
    for (size_t team = 0; team < setup->parameters[TEAMS]; team++) {
        memcpy((uint8_t *)loot + offset(setup, team, team_of(setup, &captured->identity)),
               captured->source_secret + team * MK_KEY_BYTES, MK_KEY_BYTES);
    }
}

static void forge(uint8_t *material, const void *loot, const mk_setup *setup,
                  const mk_identity *target) {
    issue(material, setup, loot, target);
}

static const mk_predistribution PREDISTRIBUTION = {
    .parameters = {{"teams", 10, 1, 1000}},
    .master_bytes = master_bytes,
    .material_bytes = material_bytes,
    .issue = issue,
    .loot_bytes = master_bytes,
    .learn = learn,
    .forge = forge,
};

const mk_scheme mk_scheme_teams = {
    .name = "teams",
    .derive = derive,
    .predistribution = &PREDISTRIBUTION,
};
