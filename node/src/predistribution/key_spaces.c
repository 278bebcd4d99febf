#include "predistribution/key_spaces.h"

#include "predistribution/mersenne.h"

/* Modelled: a 128 by 64-bit multiply-and-add on an 8-bit CPU, at some 10 cycles a byte product. */
#define HORNER_STEP_CYCLES 1300

static uint32_t spaces(const mk_setup *setup) {
    return setup->parameters[SPACES] > 0 ? setup->parameters[SPACES] : 1;
}

static uint32_t spaces_per_node(const mk_setup *setup) {
    return setup->parameters[SPACES_PER_NODE] > 0 ? setup->parameters[SPACES_PER_NODE] : 1;
}

uint32_t mk_spaces_terms(const mk_setup *setup) { return setup->parameters[LAMBDA] + 1; }

static size_t share_bytes(const mk_setup *setup) {
    return (size_t)mk_spaces_terms(setup) * ELEMENT_BYTES;
}

const char *mk_spaces_objection(const mk_setup *setup) {
    return spaces_per_node(setup) <= spaces(setup) ? NULL
                                                   : "spaces_per_node must not exceed spaces";
}

uint32_t mk_spaces_cycles(const mk_setup *setup) {
    return mk_spaces_terms(setup) * HORNER_STEP_CYCLES +
           spaces_per_node(setup) * MK_SHUFFLE_LOOKUP_CYCLES;
}

bool mk_spaces_number(uint32_t *number, const mk_setup *setup, const mk_identity *identity,
                      uint32_t position) {
    if (position >= spaces_per_node(setup)) {
        return false;
    }
    const mk_shuffle order = mk_shuffle_of(identity->address, spaces(setup));
    *number = mk_shuffle_item(&order, position);
    return true;
}

mk_status mk_spaces_derive(uint8_t key[MK_KEY_BYTES], const mk_setup *setup,
                           const mk_credential *own, const mk_identity *peer, mk_role role,
                           const mk_yield *yield) {
    mk_overlap overlap =
        mk_overlap_of(&own->identity, peer, spaces(setup), spaces_per_node(setup), yield);
    if (overlap.count == 0) {
        return MK_NO_KEY;
    }
    const uint8_t *share = own->source_secret + overlap.lowest_position * share_bytes(setup);
    const element y = element_of_address(peer->address);
    element sum = {{0}};
    for (size_t j = mk_spaces_terms(setup); j-- > 0; mk_pause(yield)) {
        sum = element_add(element_mul(sum, y, 2), element_load(share + j * ELEMENT_BYTES));
    }
    uint8_t value[ELEMENT_BYTES];
    element_store(value, sum);
    mk_key_from_value(key, value, sizeof value, 0, own, peer, role);
    mk_wipe(value, sizeof value);
    return MK_OK;
}

/* A square of coefficients for each space, of which the half with row <= column is used. */
size_t mk_spaces_master_bytes(const mk_setup *setup) {
    return share_bytes(setup) * mk_spaces_terms(setup) * spaces(setup);
}

size_t mk_spaces_material_bytes(const mk_setup *setup) {
    return spaces_per_node(setup) * share_bytes(setup);
}

void mk_spaces_issue(uint8_t *material, const mk_setup *setup, const uint8_t *master,
                     const mk_identity *identity) {
    const size_t terms = mk_spaces_terms(setup);
    const element x = element_of_address(identity->address);
    uint32_t space;
    for (uint32_t position = 0; mk_spaces_number(&space, setup, identity, position); position++) {
        const uint8_t *square = master + space * terms * share_bytes(setup);
        for (size_t j = 0; j < terms; j++, material += ELEMENT_BYTES) {
            element sum = {{0}};
            for (size_t i = terms; i-- > 0;) {
                size_t entry = i < j ? i * terms + j : j * terms + i;
                sum = element_add(element_mul(sum, x, 2),
                                  element_load(square + entry * ELEMENT_BYTES));
            }
            element_store(material, sum);
        }
    }
}

/* The attacker interpolates f in x through the captured shares, in Newton's form:
 *   f(x, y) = c_0(y) + (x - x_0) (c_1(y) + (x - x_1) (c_2(y) + ...)).
 * It does so with however many it has. Short of lambda + 1, the result is simply wrong.
 * A space's loot is a count, then a row for each capture: x_k, and the coefficients of c_k. */
static size_t space_loot_elements(const mk_setup *setup) {
    return 1 + (size_t)mk_spaces_terms(setup) * (1 + mk_spaces_terms(setup));
}

size_t mk_spaces_loot_bytes(const mk_setup *setup) {
    return spaces(setup) * space_loot_elements(setup) * sizeof(element);
}

/* The coefficient of y^j in the interpolant at x. */
static element interpolate(const element *loot, size_t terms, element x, size_t j) {
    element sum = {{0}};
    for (size_t k = loot->limb[0]; k-- > 0;) {
        const element *row = loot + 1 + k * (1 + terms);
        sum = element_add(element_mul(sum, element_sub(x, row[0]), 4), row[1 + j]);
    }
    return sum;
}

static void learn_share(element *loot, size_t terms, element x, const uint8_t *share) {
    element *row = loot + 1;
    element scale = {{1}};
    for (size_t k = 0; k < loot->limb[0]; k++, row += 1 + terms) {
        scale = element_mul(scale, element_sub(x, row[0]), 4);
    }
    scale = element_invert(scale);
    row[0] = x;
    for (size_t j = 0; j < terms; j++) {
        element error =
            element_sub(element_load(share + j * ELEMENT_BYTES), interpolate(loot, terms, x, j));
        row[1 + j] = element_mul(error, scale, 4);
    }
    loot->limb[0]++;
}

void mk_spaces_learn(void *loot, const mk_setup *setup, const mk_credential *captured) {
    uint32_t space;
    for (uint32_t i = 0; mk_spaces_number(&space, setup, &captured->identity, i); i++) {
        element *known = (element *)loot + space * space_loot_elements(setup);
        if (known->limb[0] < mk_spaces_terms(setup)) {
            learn_share(known, mk_spaces_terms(setup),
                        element_of_address(captured->identity.address),
                        captured->source_secret + i * share_bytes(setup));
        }
    }
}

void mk_spaces_forge(uint8_t *material, const void *loot, const mk_setup *setup,
                     const mk_identity *target) {
    const size_t terms = mk_spaces_terms(setup);
    const element x = element_of_address(target->address);
    uint32_t space;
    for (uint32_t position = 0; mk_spaces_number(&space, setup, target, position); position++) {
        const element *known = (const element *)loot + space * space_loot_elements(setup);
        for (size_t j = 0; j < terms; j++, material += ELEMENT_BYTES) {
            element_store(material, interpolate(known, terms, x, j));
        }
    }
}
