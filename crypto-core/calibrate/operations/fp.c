/* Probes of a prime field. */
#include "fp/fp.h"
#include "field.h"

PROBE_FIELD_IO(fp, FP_BYTES)

FIELD_PROBE(field_add, fp, 2, fp_add(x, x, x + 1))
FIELD_PROBE(field_sub, fp, 2, fp_sub(x, x, x + 1))
FIELD_PROBE(field_mul, fp, 2, fp_mul(x, x, x + 1))
FIELD_PROBE(field_sqr, fp, 1, fp_sqr(x, x))
FIELD_PROBE(field_mul_sub, fp, 4, fp_mul_sub(x, x, x + 1, x + 2, x + 3))
FIELD_PROBE(field_inv, fp, 1, fp_invert(x, x, probe_yield(probe)))

/* Plain integers, with no Montgomery form on the way in or out. */
#define INTEGER_PROBE(name, operands, statement)                                                   \
    PROBE(name) {                                                                                  \
        uint8_t bytes[2 * FP_BYTES];                                                               \
        fp x[operands];                                                                            \
        fp_wide product;                                                                           \
        for (size_t i = 0; i < (operands); i++) {                                                  \
            probe_read(probe, bytes, FP_BYTES);                                                    \
            limbs_from_bytes(x[i].limb, FP_LIMBS, bytes, FP_BYTES);                                \
        }                                                                                          \
        MEASURE(statement);                                                                        \
        limbs_to_bytes(bytes, sizeof bytes, product.limb);                                         \
        probe_write(probe, bytes, sizeof bytes);                                                   \
    }

INTEGER_PROBE(int_mul, 2, fp_mul_wide(&product, x, x + 1))
INTEGER_PROBE(int_sqr, 1, fp_sqr_wide(&product, x))
