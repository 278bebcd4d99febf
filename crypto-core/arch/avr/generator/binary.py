"""Kernels for GF(2^m). The linear maps are here; multiplication is in binary_comb.py."""

from collections.abc import Callable, Sequence

from . import binary_comb
from .assembler import GENERAL, Pointer, Routine, flash_table

Term = tuple[int, int]  # a source byte, and the bit position at which it is added


class ShiftedSum:
    """XORs shifted bytes into a polynomial, holding each byte in a register while it is in use.

    The multiplier does the shifting: times 2^n, it gives both halves in two cycles.
    """

    def __init__(
        self, routine: Routine, terms: Sequence[Term], load: Callable[[str, int], None]
    ) -> None:
        self.routine = routine
        self.load = load
        self.held: dict[int, str] = {}
        shifts = sorted({position % 8 for _, position in terms} - {0})
        self.factor = dict(zip(shifts, GENERAL, strict=False))
        self.free = list(GENERAL[len(shifts) :])
        for shift, register in self.factor.items():
            routine.emit("ldi", register, 1 << shift)

    def byte(self, index: int) -> str:
        if index not in self.held:
            if not self.free:
                raise ValueError("this field polynomial keeps more bytes live than fit registers")
            self.held[index] = self.free.pop(0)
            self.load(self.held[index], index)
        return self.held[index]

    def release(self, index: int) -> None:
        self.free.insert(0, self.held.pop(index))

    def add(self, source: str, position: int, size: int) -> None:
        """Drops what would land at or above byte `size`, which the caller knows to be zero."""
        index, shift = divmod(position, 8)
        if shift == 0:
            self.routine.emit("eor", self.byte(index), source)
            return
        self.routine.emit("mul", source, self.factor[shift])
        self.routine.emit("eor", self.byte(index), "r0")
        if index + 1 < size:
            self.routine.emit("eor", self.byte(index + 1), "r1")

    def flush(self, out: Pointer, indices: range, still_needed: set[int]) -> None:
        for index in [index for index in self.held if index in indices]:
            if index not in still_needed:
                out.store(index, self.held[index])
                self.release(index)


def touched(terms: Sequence[Term]) -> set[int]:
    return {(position + bit) // 8 for _, position in terms for bit in (0, 7)}


def reduce(m: int, exponents: Sequence[int]) -> Routine:
    """From the top byte down, x^m is replaced by the polynomial's lower terms."""
    routine = Routine("reduce", "reduce(r, wide): r = wide modulo the field polynomial")
    out, wide = routine.pointer("Y", 0), routine.pointer("Z", 1)
    size = (m + 7) // 8
    top, top_bits = size - 1, m % 8
    sources = range((2 * m - 2) // 8, top, -1)
    terms = [(k, 8 * k - m + exponent) for k in sources for exponent in exponents]
    excess_terms = [(top, exponent) for exponent in exponents]
    total = ShiftedSum(routine, terms + excess_terms, wide.load)
    for k in sources:
        for _, position in (term for term in terms if term[0] == k):
            total.add(total.byte(k), position, 2 * size)
        total.release(k)
        pending = [term for term in terms if term[0] < k] + excess_terms
        total.flush(out, range(top), touched(pending))

    routine.comment(f"the top byte's bits from x^{m} up")
    excess, mask = "r26", "r27"
    routine.emit("ldi", mask, 1 << (8 - top_bits))
    routine.emit("mul", total.byte(top), mask)
    routine.emit("mov", excess, "r1")
    routine.emit("ldi", mask, (1 << top_bits) - 1)
    routine.emit("and", total.byte(top), mask)
    for _, position in excess_terms:
        total.add(excess, position, size)
    total.flush(out, range(size), set())
    return routine


def root_join(m: int, exponents: Sequence[int]) -> Routine:
    """sqrt(x) is the sum of x^((e + 1)/2) over the polynomial's odd exponents e."""
    routine = Routine("root_join", "root_join(r, halves): r = even + odd sqrt(x)")
    out, halves = routine.pointer("Y", 0), routine.pointer("Z", 1)
    size = (m + 7) // 8
    half = size // 2
    offsets = [(exponent + 1) // 2 for exponent in (m, *exponents) if exponent]
    terms = [(k, 8 * k + offset) for k in range(half) for offset in offsets]

    def load(register: str, index: int) -> None:
        if index < half:
            halves.load(register, index)
        else:
            routine.emit("clr", register)

    total = ShiftedSum(routine, terms, load)
    for index in sorted(set(range(size)) - touched(terms)):
        load("r0", index)
        out.store(index, "r0")
    for k in range(half):
        halves.load("r26", half + k)
        for _, position in (term for term in terms if term[0] == k):
            total.add("r26", position, size)
        total.flush(out, range(size), touched([term for term in terms if term[0] > k]))
    return routine


def add(size: int) -> Routine:
    routine = Routine("gf_add", "gf_add(r, a, b): r = a + b")
    out, a, b = routine.pointer("Z", 0), routine.pointer("X", 1), routine.pointer("Y", 2)
    for _ in range(size):
        a.load_next("r24")
        b.load_next("r25")
        routine.emit("eor", "r24", "r25")
        out.store_next("r24")
    return routine


def spread(size: int) -> Routine:
    routine = Routine("spread", "spread(wide, a): wide = a^2, not reduced")
    wide, a = routine.pointer("Y", 0), routine.pointer("X", 1)
    tables = ["spread_low", "spread_high"]
    routine.emit("ldi", "r31", f"hi8({tables[0]})")
    for index in range(size):
        # Taking the tables in alternating order saves a reload of Z's high half.
        first = index % 2
        a.load_next("r30")
        routine.emit("lpm", "r24", "Z")
        wide.store(2 * index + first, "r24")
        routine.emit("ldi", "r31", f"hi8({tables[1 - first]})")
        routine.emit("lpm", "r24", "Z")
        wide.store(2 * index + 1 - first, "r24")
    return routine


def unzip(size: int) -> Routine:
    routine = Routine("unzip", "unzip(halves, a): the even bits of a, then its odd bits")
    halves, a = routine.pointer("Y", 0), routine.pointer("X", 1)
    even, odd, difference = GENERAL[:3]
    routine.emit("ldi", "r31", "hi8(unzipped)")
    for index in range(size // 2):
        for register in (even, odd):
            a.load_next("r30")
            routine.emit("lpm", register, "Z")
        # Trade the first byte's odd bits for the second byte's even bits.
        routine.emit("swap", odd)
        routine.emit("mov", difference, even)
        routine.emit("eor", difference, odd)
        routine.emit("andi", difference, 0xF0)
        routine.emit("eor", even, difference)
        routine.emit("eor", odd, difference)
        routine.emit("swap", odd)
        halves.store(index, even)
        halves.store(size // 2 + index, odd)
    return routine


def tables() -> list[str]:
    def spread_nibble(nibble: int) -> int:
        return sum((nibble >> bit & 1) << 2 * bit for bit in range(4))

    def even_bits(byte: int) -> int:
        return sum((byte >> 2 * bit & 1) << bit for bit in range(4))

    every_byte = range(256)
    return [
        flash_table(
            "spread_low", "a byte's low nibble, squared", [spread_nibble(b) for b in every_byte]
        ),
        flash_table(
            "spread_high", "its high nibble, squared", [spread_nibble(b >> 4) for b in every_byte]
        ),
        flash_table(
            "unzipped",
            "its even bits in the low nibble, and its odd bits in the high one",
            [even_bits(b) | even_bits(b >> 1) << 4 for b in every_byte],
        ),
    ]


def kernels(m: int, middle_terms: Sequence[int], prefix: str) -> list[str]:
    size = (m + 7) // 8
    if size % 2:
        raise ValueError(f"GF(2^{m}) has {size} bytes, and the Karatsuba step needs an even number")
    half = size // 2
    exponents = [*middle_terms, 0]
    routines = [
        add(size),
        binary_comb.comb_table(half),
        binary_comb.comb_mul(half),
        binary_comb.add_halves(half),
        binary_comb.karatsuba_join(half),
        spread(size),
        reduce(m, exponents),
        unzip(size),
        root_join(m, exponents),
    ]
    return [*tables(), *(routine.render(prefix) for routine in routines)]
