/* One secret for the whole network. */
#include <string.h>

#include "motekey/scheme.h"

static size_t one_key(const mk_setup *setup) {
    (void)setup;
    return MK_KEY_BYTES;
}

static void issue(uint8_t *material, const mk_setup *setup, const uint8_t *master,
                  const mk_identity *identity) {
    (void)setup, (void)identity;
    memcpy(material, master, MK_KEY_BYTES);
}

static mk_status derive(uint8_t key[MK_KEY_BYTES], const mk_setup *setup, const mk_credential *own,
                        const mk_identity *peer, mk_role role, const mk_yield *yield) {
    (void)setup, (void)yield;
    mk_key_from_value(key, own->source_secret, MK_KEY_BYTES, 0, own, peer, role);
    return MK_OK;
}

static const mk_predistribution PREDISTRIBUTION = {
    .master_bytes = one_key,
    .material_bytes = one_key,
    .issue = issue,
};

const mk_scheme mk_scheme_global = {
    .name = "global",
    .derive = derive,
    .predistribution = &PREDISTRIBUTION,
};
