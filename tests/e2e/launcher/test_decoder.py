# SPDX-License-Identifier: MIT
"""The patcher's decoder beside objdump: lengths, kinds, targets and displacements."""
import collections
import itertools
import os
import random
import re

import pytest

from suites import slow
from workspace import SOURCE

ROUNDS = int(os.environ.get("GMON_TEST_ENCODINGS", "1"))
# Whatever objdump makes of the bytes before, it is in step again after these.
PADDING = b"\x66" * 13 + b"\x90\x90"
PREFIXES = b"\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3"
FWAIT = re.compile(b"[\x40-\x4f%b]*\x9b" % re.escape(PREFIXES))
PREFIX_WORDS = re.compile(
    r"^((rex[.A-Z]*|data16|addr32|[c-gs]s|lock|rep\w*|bnd|notrack|xacquire|xrelease|\{\w+\}) )*")
KINDS = [(r"call\w* +\*", "call*"), ("call", "call"), (r"jmp\w* +\*", "jump*"), ("jmp", "jump"),
         ("j[er]cxz|loop|xbegin|lcall|ljmp|lret|iret|int|sys(call|ret|enter|exit)", "fixed"),
         ("j", "jump-if"), ("ret", "return"), ("ud2|hlt", "trap"), ("endbr64", "landing")]

Decoded = collections.namedtuple("Decoded", "size kind target operand_at")


@pytest.fixture(scope="module")
def decode(shared_work):
    scan = SOURCE / "gmon-run" / "scan"
    capstone = shared_work.run("pkg-config", "--cflags", "--libs", "capstone", status=None)
    if capstone.returncode:
        pytest.skip("Capstone is not installed")
    shared_work.compile_plain("decode_lines.c", SOURCE / "common/x86_encoding.c",
                              scan / "decoder.c", f"-I{SOURCE}", f"-I{scan.parent}",
                              *capstone.stdout.split())

    def decode(codes):
        lines = shared_work.run("./prog", input="".join(code.hex() + "\n" for code in codes))
        return [Decoded(int(size), kind, None if target == "-" else int(target), int(at))
                for size, kind, target, at in map(str.split, lines.stdout.splitlines())]
    return decode


def disassemble(work, *arguments):
    """The bytes and the text at each address."""
    text = work.run("objdump", "--insn-width=16", *arguments).stdout
    return {int(address, 16): (bytes.fromhex(code), PREFIX_WORDS.sub("", words))
            for address, code, words in re.findall(r"^ *(\w+):\t(.*)\t(.*)$", text, re.M)}


def objdump_target(words, address):
    found = re.search(r"# (\w+)" if "ip)" in words else r"^(?:j|call|loop|xbegin)\S* +(\w+)", words)
    return found and (int(found[1], 16) - address + 2**63) % 2**64 - 2**63


def differs(ours, address, code, words):
    """Whatever is fixed is never moved, but the sweep still needs its length and target."""
    kind = next((kind for pattern, kind in KINDS if re.match(pattern, words)), "plain")
    if ours.kind == "filler":
        return ours.size != len(code) or not re.match(r"nop|xchg +%(.?ax),%\1|pause", words)
    distance = int.from_bytes(code[ours.operand_at:][:4], "little", signed=True)
    return (ours.size != len(code) or ours.kind not in (kind, "fixed")
            or ours.target != objdump_target(words, address)
            or bool(ours.operand_at) != ("ip)" in words)
            or (ours.operand_at and ours.target != ours.size + distance))


def operands(draw):
    """A ModRM byte and what may follow, with each way of addressing about as likely."""
    modrm = draw.choice([0x00, 0x04, 0x05, 0x40, 0x44, 0x80, 0x84, 0xc0, draw.randrange(256)])
    sib = draw.choice([0x25, 0x24, draw.randrange(256)])
    return bytes([modrm | draw.randrange(8) << 3, sib]) + draw.randbytes(10)


def legacy_starts(draw):
    escapes = [b"", b"\x0f", b"\x0f\x38", b"\x0f\x3a"]
    prefixes = [b"", b"\x66", b"\x67", b"\xf2", b"\xf3", None]
    for escape, prefix, rex, _ in itertools.product(escapes, prefixes, (0, 0x40, 0x48), range(3)):
        for opcode in range(256):
            several = bytes(draw.choices(PREFIXES, k=draw.randint(1, 3)))
            start = several if prefix is None else prefix
            yield start + bytes([rex | draw.randrange(8)] * bool(rex)) + escape + bytes([opcode])


def unused_or_any(draw):
    """The field for a further register, which most instructions need to be all ones."""
    return draw.choice([15, 15, draw.randrange(16)]) << 3


def vex_starts(draw):
    maps = [(0xc5, 1), (0xc4, 1), (0xc4, 2), (0xc4, 3), (0x8f, 8), (0x8f, 9), (0x8f, 10)]
    for (first, number), wide, low_bits, opcode in itertools.product(
            maps, (0, 0x80), range(8), range(256)):
        middle = [] if first == 0xc5 else [draw.randrange(8) << 5 | number]
        yield bytes([first, *middle, wide | unused_or_any(draw) | low_bits, opcode])


def evex_starts(draw):
    for number, wide, prefix, rounds, opcode, _ in itertools.product(
            (1, 2, 3, 5, 6), (0, 0x80), range(4), (0, 0x10), range(256), range(3)):
        width, mask = draw.randrange(4 if rounds else 3), draw.randrange(2)
        yield bytes([0x62, draw.randrange(16) << 4 | number,
                     wide | unused_or_any(draw) | 4 | prefix, width << 5 | rounds | 8 | mask,
                     opcode])


def random_starts(draw):
    return (draw.randbytes(5) for _ in range(20000))


@pytest.mark.parametrize("seed", range(ROUNDS))
@pytest.mark.parametrize("starts, least_moved", [
    slow(legacy_starts, 15000), slow(vex_starts, 1500), slow(evex_starts, 300),
    (random_starts, 10000)])
def test_generated_encodings(work, decode, starts, least_moved, seed):
    draw = random.Random(seed)
    codes = [start + operands(draw) for start in starts(draw)]
    taken = [(code[:ours.size], ours) for code, ours in zip(codes, decode(codes)) if ours.size]
    (work / "code").write_bytes(b"".join(code + PADDING for code, _ in taken))
    theirs = disassemble(work, "-D", "-b", "binary", "-m", "i386:x86-64", "code")
    address, wrong, moved = 0, [], 0
    for code, ours in taken:
        their_code, words = theirs[address]
        # What is not valid has no length.  objdump joins an fwait to what follows it.
        if "bad" not in words and not FWAIT.fullmatch(code):
            moved += ours.kind != "fixed"
            if differs(ours, address, their_code, words):
                wrong.append((code.hex(), ours, their_code.hex(), words))
        address += len(code) + len(PADDING)
    assert wrong == [] and moved > least_moved


@pytest.mark.slow
def test_all_instructions_of_libc(work, decode):
    libc = work.run("gcc", "-print-file-name=libc.so.6").stdout.strip()
    theirs = {code: (address, words) for address, (code, words)
              in disassemble(work, "-d", "-j", ".text", libc).items() if code[0] != 0x9b}
    wrong = [(code.hex(), ours, words) for ours, (code, (address, words))
             in zip(decode(theirs), theirs.items()) if differs(ours, address, code, words)]
    assert wrong == [] and len(theirs) > 50000


@pytest.mark.parametrize("code, size, kind", [
    ("62f1fd5858c1c3", 6, "plain"),  # vaddpd {ru-sae}, %zmm1, %zmm0, %zmm0
    ("62f1ff1858c1c3", 6, "plain"),  # vaddsd {rn-sae}, %xmm1, %xmm0, %xmm0
    ("670fb94002c3", 5, "fixed"),  # ud1 2(%eax), %eax, which Capstone 4 takes for 3 bytes
    ("f3480f1ec8c3", 5, "plain fixed"),  # rdsspq %rax
    ("666648e800000000", 8, "call"),
    ("66e800000000", 0, "-"),  # which has 4 bytes on AMD's CPUs, and 6 on Intel's
    ("0fff00", 0, "-"),  # ud0, likewise
    ("d50801c0", 0, "-"),  # the prefix REX2
    ("62f47c0881c001000000", 0, "-"),  # EVEX with the opcodes of APX
    ("62f1fd5858", 0, "-"), ("66" * 15 + "90", 0, "-")])
def test_doubtful_lengths(decode, code, size, kind):
    [ours] = decode([bytes.fromhex(code)])
    assert ours.size == size and ours.kind in kind.split()
