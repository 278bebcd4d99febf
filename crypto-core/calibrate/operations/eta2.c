/* Probes of an eta_T suite. */
#include "eta2/pairing.h"
#include "probe.h"

PROBE_FIELD_IO(gf, GF_BYTES)

PROBE(pairing) {
    point points[2];
    gf4 f;
    read_gf(probe, points, 4);
    MEASURE(eta_pairing(&f, &points[0], &points[1], probe_yield(probe)));
    write_gf(probe, &f, 4);
}

PROBE(hash_to_point) {
    uint8_t network[MK_NETWORK_BYTES];
    mk_identity identity;
    point hashed;
    probe_read(probe, network, sizeof network);
    probe_read(probe, &identity, sizeof identity);
    MEASURE((void)point_hash(&hashed, network, &identity, probe_yield(probe)));
    write_gf(probe, &hashed, 2);
}
