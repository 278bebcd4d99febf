/* A key of its own for every pair of nodes. With `partners` set, a node holds keys for only that
 * many others, chosen at random: the random pairwise scheme of Chan, Perrig and Song. */
#include <string.h>

#include "predistribution/shuffle.h"

enum { PARTNERS };

/* The nodes stand in a circle, in a fixed random order. Each holds keys for as many nodes ahead of
 * it as behind it. */
static uint32_t key_count(const mk_setup *setup) {
    uint32_t partners = setup->parameters[PARTNERS];
    return partners == 0 || partners >= setup->roster_count - 1 ? setup->roster_count - 1
                                                                : partners;
}

static const char *objection(const mk_setup *setup) {
    return setup->parameters[PARTNERS] % 2 == 0 ? NULL : "partners must be even";
}

static mk_shuffle circle(const mk_setup *setup) {
    static const uint8_t ANY_ADDRESS[MK_ADDRESS_BYTES] = {0};
    return mk_shuffle_of(ANY_ADDRESS, setup->roster_count);
}

static const uint8_t *address_at(const mk_setup *setup, uint32_t index) {
    return setup->roster + (size_t)index * MK_ADDRESS_BYTES;
}

static bool find_place(uint32_t *place, const mk_setup *setup, const uint8_t *address) {
    uint32_t low = 0;
    for (uint32_t high = setup->roster_count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(memcmp(address, address_at(setup, middle), MK_ADDRESS_BYTES) < 0 ? &high : &low) = middle;
    }
    mk_shuffle order = circle(setup);
    *place = mk_shuffle_position(&order, low);
    return memcmp(address, address_at(setup, low), MK_ADDRESS_BYTES) == 0;
}

static size_t master_bytes(const mk_setup *setup) {
    (void)setup;
    return MK_KEY_BYTES;
}

static size_t material_bytes(const mk_setup *setup) {
    return (size_t)key_count(setup) * MK_KEY_BYTES;
}

static void issue(uint8_t *material, const mk_setup *setup, const uint8_t *master,
                  const mk_identity *identity) {
    const uint32_t count = key_count(setup);
    const uint32_t nodes = setup->roster_count;
    const mk_shuffle order = circle(setup);
    uint32_t own;
    (void)find_place(&own, setup, identity->address);
    for (uint32_t slot = 0; slot < count; slot++, material += MK_KEY_BYTES) {
        uint32_t ahead = slot < count / 2 ? slot + 1 : nodes - (count - slot);
        const uint8_t *peer = address_at(setup, mk_shuffle_item(&order, (own + ahead) % nodes));
        bool lower = memcmp(identity->address, peer, MK_ADDRESS_BYTES) < 0;
        memcpy(material, lower ? identity->address : peer, MK_ADDRESS_BYTES);
        memcpy(material + MK_ADDRESS_BYTES, lower ? peer : identity->address, MK_ADDRESS_BYTES);
        mk_aes128_encrypt(material, master);
    }
}

static mk_status derive(uint8_t key[MK_KEY_BYTES], const mk_setup *setup, const mk_credential *own,
                        const mk_identity *peer, mk_role role, const mk_yield *yield) {
    (void)yield;
    const uint32_t count = key_count(setup);
    const uint32_t nodes = setup->roster_count;
    uint32_t here, there;
    if (nodes == 0 || !find_place(&here, setup, own->identity.address) ||
        !find_place(&there, setup, peer->address) || here == there) {
        return MK_BAD_IDENTITY;
    }
    uint32_t ahead = (there + nodes - here) % nodes;
    if (ahead > count / 2 && nodes - ahead > count - count / 2) {
        return MK_NO_KEY;
    }
    size_t slot = ahead <= count / 2 ? ahead - 1 : count - (nodes - ahead);
    mk_key_from_value(key, own->source_secret + slot * MK_KEY_BYTES, MK_KEY_BYTES, 0, own, peer,
                      role);
    return MK_OK;
}

static const mk_predistribution PREDISTRIBUTION = {
    .parameters = {{"partners", 0, 0, 1000000}},
    .objection = objection,
    .master_bytes = master_bytes,
    .material_bytes = material_bytes,
    .issue = issue,
};

const mk_scheme mk_scheme_pairwise = {
    .name = "pairwise",
    .derive = derive,
    .predistribution = &PREDISTRIBUTION,
};
