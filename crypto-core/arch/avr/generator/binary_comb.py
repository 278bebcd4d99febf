"""Carry-less multiplication of half-size operands, and the Karatsuba steps around it."""

from .assembler import GENERAL, Routine

GRAY_CODE = [step ^ (step >> 1) for step in range(16)]


def comb_table(half: int) -> Routine:
    """Column by column, so that each entry costs one XOR and one store."""
    routine = Routine("comb_table", "comb_table(table, b): row n = n b, for every n of four bits")
    table, b = routine.pointer("Z", 0), routine.pointer("X", 1)
    entry, below, spare, *shifted = GENERAL[:6]
    row_bytes = half + 1
    routine.emit("clr", below)
    for column in range(row_bytes):
        byte = spare
        if column < half:
            b.load_next(byte)
        else:
            routine.emit("clr", byte)
        multiples = [byte, *shifted]  # this column of b, b x, b x^2 and b x^3
        for previous, register in zip(multiples, shifted, strict=False):
            routine.emit("mov", register, previous)
            routine.emit("lsl", below)
            routine.emit("rol", register)
        routine.emit("clr", entry)
        for step, row in enumerate(GRAY_CODE):
            if step:
                routine.emit("eor", entry, multiples[(row ^ GRAY_CODE[step - 1]).bit_length() - 1])
            # The Gray code stays within four rows for four steps, and one displacement spans them.
            if step % 4 == 0:
                table.seek((row & ~3) * row_bytes + column)
            table.store(row * row_bytes + column, entry)
        below, spare = byte, below
    return routine


def comb_mul(half: int) -> Routine:
    """Lopez-Dahab. The bytes that the next row touches stay in a rotating window of registers."""
    routine = Routine("comb_mul", "comb_mul(product, a, table): product = a b, from b's table")
    product, a = routine.pointer("Y", 0), routine.pointer("X", 1)
    row_bytes = half + 1
    nibble, stride, sixteen = "r25", "r24", "r23"
    table_low, table_high = "r20", "r21"
    window = [r for r in GENERAL if r not in (nibble, stride, sixteen, table_low, table_high)]
    if row_bytes > len(window):
        raise ValueError(f"a row of {row_bytes} bytes does not fit {len(window)} registers")
    routine.emit("ldi", stride, row_bytes)
    routine.emit("ldi", sixteen, 16)

    def byte(index: int) -> str:
        return window[index % row_bytes]

    def add_row(i: int, high_nibble: bool) -> None:
        a.load_next(nibble)
        if high_nibble:
            routine.emit("swap", nibble)
        routine.emit("andi", nibble, 0x0F)
        routine.emit("mul", nibble, stride)
        routine.emit("movw", "r30", "r0")
        routine.emit("add", "r30", table_low)
        routine.emit("adc", "r31", table_high)
        for j in range(row_bytes):
            if i == 0 or j == half:
                routine.emit("ldd", byte(i + j), f"Z+{j}")
            else:
                routine.emit("ldd", "r0", f"Z+{j}")
                routine.emit("eor", byte(i + j), "r0")

    routine.comment("the high nibbles, not yet shifted")
    for k in range(2 * half):
        if k < half:
            add_row(k, high_nibble=True)
        product.store(k, byte(k))

    routine.comment("the low nibbles; each finished byte takes in the first pass, times x^4")
    a.seek(0)
    for k in range(2 * half):
        if k < half:
            add_row(k, high_nibble=False)
        product.load("r0", k)
        routine.emit("mul", "r0", sixteen)
        routine.emit("eor", byte(k), "r0")
        if k + 1 < 2 * half:
            routine.emit("eor", byte(k + 1), "r1")
        product.store(k, byte(k))
    return routine


def add_halves(half: int) -> Routine:
    routine = Routine("add_halves", "add_halves(sum, a): the low half of a plus the high half")
    total, a = routine.pointer("X", 0), routine.pointer("Z", 1)
    for index in range(half):
        a.load("r24", index)
        a.load("r25", half + index)
        routine.emit("eor", "r24", "r25")
        total.store_next("r24")
    return routine


def karatsuba_join(half: int) -> Routine:
    routine = Routine(
        "karatsuba_join",
        "karatsuba_join(wide, m): wide holds l and h; add l + h + m across their middle",
    )
    wide, middle = routine.pointer("Z", 0), routine.pointer("Y", 1)
    inner, lower, upper = GENERAL[:3]
    for index in range(half):
        # Z moves along with the index, which keeps all four quarters within its displacement.
        wide.load(inner, half + index)
        wide.load("r0", 2 * half + index)
        routine.emit("eor", inner, "r0")
        wide.load(upper, 3 * half + index)
        wide.load_next(lower)
        for register, quarter in ((lower, 1), (upper, 2)):
            middle.load("r0", (quarter - 1) * half + index)
            routine.emit("eor", register, "r0")
            routine.emit("eor", register, inner)
            wide.store(quarter * half + index, register)
    return routine
