"""Runs a kernel of an AMD code object, an instruction at a time, on tinygrad's emulator.

A wave runs until its next barrier, and every instruction finishes before the next starts. So this shows what the code
computes, but not a missing wait, a hazard or a speed.
"""

import ctypes
import functools
import mmap
import pathlib
import re
import struct
import subprocess
from collections.abc import Callable

import yaml
from test.mockgpu.amd import emu

NAN_WORD = 0x7FF8_0BAD  # A NaN as a float, and as the upper half of a double.
LDS_BYTES = 64 * 1024
EXEC = 126  # The first scalar register of the mask of active lanes.
END = "s_endpgm"
BARRIERS = ("s_barrier", "s_barrier_wait")

# The emulator also touches the addresses that idle lanes happen to hold, which may be any of 32 bits.
lds = mmap.mmap(-1, 2**32 + LDS_BYTES, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | mmap.MAP_NORESERVE)


def address_of(buffer: bytearray | mmap.mmap) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(buffer))


class Wave:
    def __init__(self, state: emu.WaveState):
        self.state = state
        self.lanes = state.wave_size
        scalar, vector, accumulator = (b._buf.va_addr for b in (state.sgpr_buf, state.vgpr_buf, state.accvgpr_buf))
        self.buffers = [ctypes.c_uint64(at) for at in (scalar, vector, 0, address_of(lds), 0, accumulator)]
        words = ctypes.c_uint32 * (256 * self.lanes)
        self.files = {"v": words.from_address(vector), "a": words.from_address(accumulator)}

    def active_lanes(self) -> list[int]:
        mask = self.state._read_sgpr(EXEC) | self.state._read_sgpr(EXEC + 1) << 32
        return [lane for lane in range(self.lanes) if mask >> lane & 1]

    def _places(self, operand: str, lane: int) -> tuple[ctypes.Array, range]:
        file, first, last = re.fullmatch(r"([va])\[?(\d+):?(\d*)\]?", operand).groups()
        return self.files[file], range(int(first) * self.lanes + lane, (int(last or first) + 1) * self.lanes, self.lanes)

    def read(self, operand: str, lane: int) -> bytes:
        file, places = self._places(operand, lane)
        return struct.pack(f"{len(places)}I", *(file[place] for place in places))

    def write(self, operand: str, lane: int, data: bytes) -> None:
        file, places = self._places(operand, lane)
        for place, (word,) in zip(places, struct.iter_unpack("I", data), strict=True):
            file[place] = word


def multiply_matrices(operands: list[str], wave: Wave) -> None:
    """v_mfma_f64_16x16x4_f64, which the emulator lacks. vendor.hpp states its layout."""
    d, a, b, c = operands
    left, right = ([struct.unpack("d", wave.read(operand, lane))[0] for lane in range(64)] for operand in (a, b))
    for lane in range(64):
        before = (0.0,) * 4 if c == "0" else struct.unpack("4d", wave.read(c, lane))
        rows = range(lane // 16, 16, 4)
        sums = [sum(left[row + 16 * k] * right[lane % 16 + 16 * k] for k in range(4)) for row in rows]
        wave.write(d, lane, struct.pack("4d", *(x + y for x, y in zip(before, sums))))


def store_to_lds(mnemonic: str, operands: list[str], modifiers: dict[str, int], wave: Wave) -> None:
    """For accumulator registers, in whose place the emulator would store the vector registers of that number."""
    address, *sources = operands
    for lane in wave.active_lanes():
        for number, source in enumerate(sources):
            data = wave.read(source, lane)
            unit = len(data) * (64 if "st64" in mnemonic else 1)
            offset = modifiers.get(f"offset{number}", 0) * unit if len(sources) == 2 else modifiers.get("offset", 0)
            start = struct.unpack("I", wave.read(address, lane))[0] + offset
            lds[start : start + len(data)] = data


def compare_and_swap(operands: list[str], modifiers: dict[str, int], wave: Wave) -> None:
    """On 64 bits, by which RDNA adds doubles. The emulator would lose the half of the operand that it compares with."""
    result, address, pair, base = (operand.split()[0] for operand in operands)
    registers = [int(number) for number in re.findall(r"\d+", base)]  # None if the address is whole.
    start = sum(wave.state._read_sgpr(number) << 32 * k for k, number in enumerate(registers)) + modifiers.get("offset", 0)
    for lane in wave.active_lanes():
        at = start + int.from_bytes(wave.read(address, lane), "little")
        given, old = wave.read(pair, lane), ctypes.string_at(at, 8)
        if old == given[8:]:
            ctypes.memmove(at, given, 8)
        wave.write(result, lane, old)


class CodeObject:
    def __init__(self, path: pathlib.Path):
        def output_of(*command: str) -> str:
            return subprocess.run([*command, path], check=True, capture_output=True, text=True).stdout

        notes = output_of("llvm-readelf-21", "--notes")
        metadata = yaml.safe_load(notes[notes.index("amdhsa.kernels") : notes.rindex("...")])
        self.kernels = {kernel[".name"]: kernel for kernel in metadata["amdhsa.kernels"]}
        target = re.search(r"gfx(9|11|12)", metadata["amdhsa.target"])[1]
        self.family = {"9": "cdna", "11": "rdna3", "12": "rdna4"}[target]
        self.symbols = {name: int(at, 16) for at, _, name in map(str.split, output_of("llvm-nm-21", "-DU").splitlines())}

        loads = re.findall(r"LOAD +(0x\w+) (0x\w+) 0x\w+ (0x\w+) (0x\w+)", output_of("llvm-readelf-21", "-lW"))
        segments = [[int(number, 16) for number in load] for load in loads]
        self.image = bytearray(max(at + size for _, at, _, size in segments) + 64)
        file = path.read_bytes()
        for offset, at, stored, _ in segments:
            self.image[at : at + stored] = file[offset : offset + stored]
        self.base = address_of(self.image)
        lines = re.findall(r"^\t(\w+) *(.*?) *// (\w+):((?: \w{8})+)", output_of("llvm-objdump-21", "-d"), re.M)
        self.text = {int(at, 16): (mnemonic, rest, 4 * len(words.split())) for mnemonic, rest, at, words in lines}

    @functools.cache
    def instruction(self, at: int) -> Callable[[Wave], None]:
        mnemonic, rest, size = self.text[at]
        modifiers = {name: int(value, 0) for name, value in re.findall(r"(offset\d?):(\w+)", rest)}
        operands = re.sub(r" offset\d?:\w+", "", rest).split(", ")
        if mnemonic.startswith("v_mfma_f64_16x16x4"):
            act = functools.partial(multiply_matrices, operands)
        elif mnemonic.startswith("ds_write") and any(operand.startswith("a") for operand in operands):
            act = functools.partial(store_to_lds, mnemonic, operands, modifiers)
        elif mnemonic == "global_atomic_cmpswap_b64":
            act = functools.partial(compare_and_swap, operands, modifiers)
        elif re.fullmatch(r"left_out|s_barrier_signal|buffer_(gl\d_inv|inv|wbl2)|global_(inv|wb)", mnemonic):
            act = None  # There are no caches, and a wait at a barrier needs no signal.
        else:
            (program, runtime), _ = emu._decode_at(self.base + at, self.family)
            return lambda wave: runtime.fxn(*(wave.buffers[k] for k in program.arg.globals))

        def run(wave: Wave) -> None:
            if act:
                act(wave)
            wave.state.pc += size

        return run

    def leave_out(self, pattern: str) -> None:
        """Makes every instruction whose mnemonic matches do nothing."""
        for at, (mnemonic, _, size) in self.text.items():
            if re.match(pattern, mnemonic):
                self.text[at] = ("left_out", "", size)

    def launch(self, name: str, grid: tuple[int, int], threads: int, arguments: ctypes.POINTER(ctypes.c_void_p)) -> None:
        kernel = self.kernels[name]
        hidden = {"block_count_x": grid[0], "block_count_y": grid[1], "group_size_x": threads, "grid_dims": 2,
                  "block_count_z": 1, "group_size_y": 1, "group_size_z": 1}
        segment = bytearray(kernel[".kernarg_segment_size"] + 64)
        for number, argument in enumerate(kernel[".args"]):
            kind, at, size = argument[".value_kind"], argument[".offset"], argument[".size"]
            segment[at : at + size] = (hidden.get(kind.removeprefix("hidden_"), 0).to_bytes(size, "little")
                                       if kind.startswith("hidden_") else ctypes.string_at(arguments[number], size))

        descriptor = self.symbols[kernel[".symbol"]]
        entry, resources, wants = struct.unpack_from("<16xq28xIH", self.image, descriptor)
        # Only a buffer for scratch memory, which no kernel uses, may come before the address of the arguments.
        assert wants & 0x7E == 8 and kernel[".private_segment_fixed_size"] == 0, f"{name} needs more than its arguments"
        registers = [NAN_WORD] * 4 * (wants & 1) + list(divmod(address_of(segment), 2**32)[::-1])
        lanes = kernel[".wavefront_size"]
        for row in range(grid[1]):
            for column in range(grid[0]):
                lds[:LDS_BYTES] = struct.pack("I", NAN_WORD) * (LDS_BYTES // 4)
                self._run([Wave(emu._init_wave(self.base + descriptor + entry, first, threads, threads, 1, 1, 0, resources,
                                               0, self.family, column, row, 0, registers, lanes))
                           for first in range(0, threads, lanes)])

    def _run(self, waves: list[Wave]) -> None:
        while waves:
            waves = [wave for wave in waves if self._reaches_barrier(wave)]

    def _reaches_barrier(self, wave: Wave) -> bool:
        while True:
            at = wave.state.pc - self.base
            mnemonic = self.text[at][0]
            if mnemonic == END:
                return False
            self.instruction(at)(wave)
            if mnemonic in BARRIERS:
                return True
