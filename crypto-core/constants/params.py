"""A suite's params.h, from the few numbers that define it."""

from collections.abc import Callable, Mapping
from typing import Any

from .c_syntax import array, big_endian, header

LIMB_SIZES = (8, 32, 64)

Constants = Mapping[str, Any]


def steps(name: str, n: int) -> str:
    """Double-and-add from 1 to n over its non-adjacent form: 0 doubles, 1 adds, 2 subtracts."""
    backwards = []
    while n > 1:
        if n % 2:
            subtract = n % 4 == 3 and n > 3
            backwards.append("2" if subtract else "1")
            n += 1 if subtract else -1
        backwards.append("0")
        n //= 2
    return array("uint8_t", name, reversed(backwards))


def prime_field(p: int, elements: Mapping[str, list[int]]) -> list[str]:
    """The field's own constants, and `elements` in Montgomery form, for every limb size."""

    def for_limbs(bits: int) -> list[str]:
        count = -(-p.bit_length() // bits)
        montgomery = 1 << bits * count

        def limbs(name: str, values: list[int]) -> str:
            words = (value >> bits * i & (1 << bits) - 1 for value in values for i in range(count))
            return array("mk_limb", name, (f"0x{word:0{bits // 4}x}" for word in words))

        named = {"FP_ONE": [1], "FP_HALF": [pow(2, -1, p)], "FP_R_SQUARED": [montgomery]}
        return [
            f"#if MK_LIMB_BITS == {bits}",
            f"#define FP_NEGATED_INVERSE {-pow(p, -1, 1 << bits) % (1 << bits):#x}U",
            limbs("FP_MODULUS", [p]),
            *(
                limbs(name, [value * montgomery % p for value in values])
                for name, values in {**named, **elements}.items()
            ),
            "#endif",
        ]

    return [
        f"#define FP_BITS {p.bit_length()}",
        big_endian("FP_INVERSE_EXPONENT", p - 2, (p.bit_length() + 7) // 8),
        *(line for bits in LIMB_SIZES for line in for_limbs(bits)),
    ]


def eta2(constants: Constants) -> list[str]:
    terms = " ".join(f"X({exponent})" for exponent in constants["middle_terms"])
    return [
        f"#define GF_BITS {constants['m']}",
        f"#define GF_MIDDLE_TERMS(X) {terms}",
        f"#define CURVE_B {constants['b']}",
    ]


def mnt(constants: Constants) -> list[str]:
    p, r, b, trace, cofactor = (
        int(constants[key], 16) for key in ("p", "r", "b", "trace", "cofactor")
    )
    a, i_squared = constants["a"], constants["i_squared"]
    if (p % 8, a, i_squared) != (5, -3, -2) or p * p + 1 != cofactor * r * (p + trace):
        raise ValueError("src/mnt needs p = 5 (mod 8), a = -3, i^2 = -2 and k = 4")
    small_orders = cofactor * trace  # kills every point of the twist whose order is prime to r
    elements = {
        "FP_ROOT_OF_MINUS_ONE": [pow(i_squared, (p - 1) // 4, p)],
        "CURVE_A": [a],
        "CURVE_B": [b],
        "TWIST_A": [a * i_squared, 0],
        "TWIST_B": [0, b * i_squared],
    }
    return [
        *prime_field(p, elements),
        f"#define FP2_MINUS_I_SQUARED {-i_squared}",
        big_endian("FP_ROOT_EXPONENT", (p - 5) // 8, (p.bit_length() + 7) // 8),
        big_endian("SINK_PROJECTOR", small_orders * pow(small_orders, -1, r)),
        steps("MILLER_STEPS", r - 1),
        steps("COFACTOR_STEPS", cofactor),
        steps("TRACE_STEPS", trace),
    ]


FAMILIES: dict[str, Callable[[Constants], list[str]]] = {"eta2": eta2, "mnt": mnt}


def params_header(suite: Mapping[str, Any]) -> str:
    constants = suite["constants"]
    return header(
        "MOTEKEY_PARAMS_H",
        [
            f'#define SUITE_NAME "{suite["name"]}"',
            f"#define SUITE_ID {suite['id']}",
            big_endian("GROUP_ORDER", int(constants["r"], 16)),
            big_endian("COFACTOR", int(constants["cofactor"], 16)),
            *FAMILIES[suite["family"]](constants),
        ],
    )
