/* Blom: one key space. Every pair has a key, and all hold until lambda + 1 nodes are captured. */
#include "predistribution/key_spaces.h"

static const mk_predistribution PREDISTRIBUTION = {
    .parameters = {{"lambda", 199, 0, MK_MAX_LAMBDA}},
    MK_SPACES_FUNCTIONS,
};

const mk_scheme mk_scheme_blom = {
    .name = "blom",
    .derive = mk_spaces_derive,
    .predistribution = &PREDISTRIBUTION,
};
