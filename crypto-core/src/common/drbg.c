#include "motekey/drbg.h"

#include "common/platform.h"

#define INNER_PAD 0x36
#define OUTER_PAD 0x5c

static void start_keyed(mk_sha256 *hash, const uint8_t key[MK_SHA256_BYTES], uint8_t pad) {
    uint8_t block[MK_SHA256_BLOCK_BYTES];
    memset(block, pad, sizeof block);
    for (size_t i = 0; i < MK_SHA256_BYTES; i++) {
        block[i] ^= key[i];
    }
    mk_sha256_init(hash);
    mk_sha256_update(hash, block, sizeof block);
    mk_wipe(block, sizeof block);
}

/* out = HMAC(key, value || separator || data). Without a separator there is no data either. */
static void hmac(uint8_t out[MK_SHA256_BYTES], const mk_drbg *drbg, const uint8_t *separator,
                 const uint8_t *data, size_t length, const mk_yield *yield) {
    mk_sha256 hash;
    uint8_t inner[MK_SHA256_BYTES];
    mk_pause(yield);
    start_keyed(&hash, drbg->key, INNER_PAD);
    mk_sha256_update(&hash, drbg->value, sizeof drbg->value);
    if (separator != NULL) {
        mk_sha256_update(&hash, separator, 1);
        mk_sha256_update(&hash, data, length);
    }
    mk_sha256_final(&hash, inner);
    start_keyed(&hash, drbg->key, OUTER_PAD);
    mk_sha256_update(&hash, inner, sizeof inner);
    mk_sha256_final(&hash, out);
    mk_wipe(inner, sizeof inner);
}

static void update(mk_drbg *drbg, const uint8_t *data, size_t length, const mk_yield *yield) {
    uint8_t rounds = length > 0 ? 2 : 1;
    for (uint8_t round = 0; round < rounds; round++) {
        hmac(drbg->key, drbg, &round, data, length, yield);
        hmac(drbg->value, drbg, NULL, NULL, 0, yield);
    }
}

void mk_drbg_init(mk_drbg *drbg, const uint8_t *seed, size_t length, const mk_yield *yield) {
    memset(drbg->key, 0, sizeof drbg->key);
    memset(drbg->value, 1, sizeof drbg->value);
    update(drbg, seed, length, yield);
}

void mk_drbg_generate(mk_drbg *drbg, uint8_t *out, size_t length, const mk_yield *yield) {
    while (length > 0) {
        size_t take = length < sizeof drbg->value ? length : sizeof drbg->value;
        hmac(drbg->value, drbg, NULL, NULL, 0, yield);
        memcpy(out, drbg->value, take);
        out += take;
        length -= take;
    }
    update(drbg, NULL, 0, yield);
}
