/* A probe's buffers on the host. */
#ifndef MOTEKEY_HOST_PROBE_H
#define MOTEKEY_HOST_PROBE_H

#include "motekey/base.h"

struct mk_probe {
    const uint8_t *input;
    const uint8_t *stored;
    uint8_t *output;
    size_t output_length;
    uint64_t nanoseconds;
};

#endif
