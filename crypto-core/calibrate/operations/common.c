/* Probes of the symmetric primitives. */
#include "motekey/ccm.h"
#include "motekey/drbg.h"
#include "probe.h"

#define MAX_BYTES 128

/* What the marks themselves cost. It is subtracted from every other count. */
PROBE(nothing) { MEASURE((void)0); }

/* A length byte, then that many bytes. */
static size_t read_string(mk_probe *probe, uint8_t bytes[MAX_BYTES]) {
    size_t length = probe_read_byte(probe) % MAX_BYTES;
    probe_read(probe, bytes, length);
    return length;
}

PROBE(sha256) {
    uint8_t bytes[MAX_BYTES];
    size_t length = read_string(probe, bytes);
    mk_sha256 hash;
    probe_start(probe);
    mk_sha256_init(&hash);
    mk_sha256_update(&hash, bytes, length);
    mk_sha256_final(&hash, bytes);
    probe_stop(probe);
    probe_write(probe, bytes, MK_SHA256_BYTES);
}

PROBE(drbg) {
    uint8_t bytes[MAX_BYTES];
    size_t length = read_string(probe, bytes);
    mk_drbg drbg;
    probe_start(probe);
    mk_drbg_init(&drbg, bytes, length, probe_yield(probe));
    mk_drbg_generate(&drbg, bytes, MK_SHA256_BYTES, probe_yield(probe));
    probe_stop(probe);
    probe_write(probe, bytes, MK_SHA256_BYTES);
}

PROBE(aes) {
    uint8_t key[MK_KEY_BYTES];
    uint8_t block[MK_AES_BLOCK_BYTES];
    probe_read(probe, key, sizeof key);
    probe_read(probe, block, sizeof block);
    MEASURE(mk_aes128_encrypt(block, key));
    probe_write(probe, block, sizeof block);
}

/* Measures the sealing, and opens the result as well. */
PROBE(ccm) {
    uint8_t key[MK_KEY_BYTES];
    uint8_t nonce[MK_CCM_NONCE_BYTES];
    uint8_t tag[MK_CCM_TAG_BYTES];
    uint8_t header[MAX_BYTES];
    uint8_t text[MAX_BYTES];
    probe_read(probe, key, sizeof key);
    probe_read(probe, nonce, sizeof nonce);
    size_t header_length = read_string(probe, header);
    size_t length = read_string(probe, text);
    MEASURE((void)mk_ccm_seal(key, nonce, header, header_length, text, length, tag));
    probe_write(probe, text, length);
    probe_write(probe, tag, sizeof tag);
    probe_write_byte(probe, mk_ccm_open(key, nonce, header, header_length, text, length, tag));
    probe_write(probe, text, length);
}
