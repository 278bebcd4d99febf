/* Du, Deng, Han and Varshney: each node is in a few of many Blom spaces, and a link uses one that
 * its ends share. */
#include "predistribution/key_spaces.h"

static const mk_predistribution PREDISTRIBUTION = {
    .parameters = {{"lambda", 99, 0, MK_MAX_LAMBDA},
                   {"spaces", 11, 1, 1000},
                   {"spaces_per_node", 2, 1, 1000}},
    MK_SPACES_FUNCTIONS,
};

const mk_scheme mk_scheme_du = {
    .name = "du",
    .derive = mk_spaces_derive,
    .predistribution = &PREDISTRIBUTION,
};
