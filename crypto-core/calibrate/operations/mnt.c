/* Probes of an MNT suite. */
#include "mnt/hash.h"
#include "mnt/tate.h"
#include "probe.h"

PROBE_FIELD_IO(fp, FP_BYTES)

PROBE(pairing) {
    tate_pair pair;
    fp4 f;
    read_fp(probe, &pair.p, 2);
    read_fp(probe, &pair.q, 4);
    MEASURE(tate_product(&f, &pair, 1, probe_yield(probe)));
    write_fp(probe, &f, 4);
}

static void read_line(void *probe, uint8_t bytes[STORED_LINE_BYTES], size_t offset) {
    probe_read_stored(probe, bytes, offset, STORED_LINE_BYTES);
}

PROBE(pairing_precomputed) {
    line_store lines;
    g2 q;
    fp4 f;
    lines.read = read_line;
    lines.context = probe;
    read_fp(probe, &q, 4);
    MEASURE(tate_precomputed(&f, &lines, &q, probe_yield(probe)));
    write_fp(probe, &f, 4);
}

#define HASH_PROBE(name, group, hash)                                                              \
    PROBE(name) {                                                                                  \
        uint8_t network[MK_NETWORK_BYTES];                                                         \
        mk_identity identity;                                                                      \
        group hashed;                                                                              \
        probe_read(probe, network, sizeof network);                                                \
        probe_read(probe, &identity, sizeof identity);                                             \
        MEASURE((void)hash(&hashed, network, &identity, probe_yield(probe)));                      \
        write_fp(probe, &hashed, sizeof hashed / sizeof(fp));                                      \
    }

HASH_PROBE(hash_to_point, g1, hash_source)
HASH_PROBE(hash_to_sink_point, g2, hash_sink)
