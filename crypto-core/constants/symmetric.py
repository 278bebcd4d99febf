"""The tables of SHA-256 and AES."""

from .c_syntax import array, header

PRIMES = [n for n in range(2, 312) if all(n % d for d in range(2, n))]


def root_fraction(n: int, degree: int) -> str:
    """The first 32 bits after the point of n^(1/degree)."""
    root = 0
    for bit in reversed(range(40)):
        if (root | 1 << bit) ** degree <= n << 32 * degree:
            root |= 1 << bit
    return f"0x{root & 0xFFFFFFFF:08x}"


def sha256_tables() -> str:
    return header(
        "MOTEKEY_SHA256_TABLES_H",
        [
            array("uint32_t", "SHA256_INITIAL_STATE", (root_fraction(n, 2) for n in PRIMES[:8])),
            array("uint32_t", "SHA256_ROUND_CONSTANTS", (root_fraction(n, 3) for n in PRIMES)),
        ],
    )


def aes_table() -> str:
    powers = [1]  # of x + 1, which generates GF(2^8)
    while len(powers) < 255:
        product = powers[-1] ^ powers[-1] << 1
        powers.append(product ^ 0x11B if product > 0xFF else product)
    inverse = {0: 0} | {value: powers[-exponent] for exponent, value in enumerate(powers)}

    def affine(byte: int) -> int:
        spread = byte ^ byte << 1 ^ byte << 2 ^ byte << 3 ^ byte << 4
        return (spread ^ spread >> 8 ^ 0x63) & 0xFF

    entries = (f"0x{affine(inverse[byte]):02x}" for byte in range(256))
    return header("MOTEKEY_AES_TABLE_H", [array("uint8_t", "AES_SBOX", entries)])
