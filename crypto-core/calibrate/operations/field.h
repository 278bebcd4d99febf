/* The probes that every field has. A result overwrites its first operand, to test aliasing too. */
#ifndef MOTEKEY_PROBE_FIELD_H
#define MOTEKEY_PROBE_FIELD_H

#include "probe.h"

#define FIELD_PROBE(name, type, operands, statement)                                               \
    PROBE(name) {                                                                                  \
        type x[operands];                                                                          \
        read_##type(probe, x, operands);                                                           \
        MEASURE(statement);                                                                        \
        write_##type(probe, x, operands);                                                          \
    }

#endif
