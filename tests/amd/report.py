"""Prints what each AMD kernel in a build folder takes, and fails where one is over its budget."""

import dataclasses
import functools
import itertools
import pathlib
import re
import subprocess
import sys
from collections.abc import Callable

import yaml

VERBS = ["interp", "grad", "interp_transpose", "grad_transpose"]


@dataclasses.dataclass
class Gpu:
    vgprs: int  # of a SIMD, for each lane
    granule: int  # in which VGPRs are handed out
    most_waves: int  # on a SIMD
    lds: int  # shared by four SIMDs


GPUS = {
    "gfx90a": Gpu(512, 8, 8, 64 * 1024),
    "gfx942": Gpu(512, 8, 8, 64 * 1024),
    "gfx950": Gpu(512, 8, 8, 160 * 1024),
    "gfx1100": Gpu(1536, 24, 16, 128 * 1024),
    "gfx1201": Gpu(1536, 24, 16, 128 * 1024),
}


@dataclasses.dataclass
class Kernel:
    architecture: str
    name: str
    origin: str  # listed, fused or hiprtc
    budgeted: bool  # may use no scratch memory
    notes: dict
    code: str

    def waves(self) -> float:
        """Resident on a SIMD. Blocks come whole, so this is their waves over the four SIMDs."""
        gpu = GPUS[self.architecture]
        granules = -(-max(self.notes[".vgpr_count"], 1) // gpu.granule)
        slots = 4 * min(gpu.most_waves, gpu.vgprs // (granules * gpu.granule))
        block = -(-self.notes[".max_flat_workgroup_size"] // self.notes[".wavefront_size"])
        blocks = min(slots // block, gpu.lds // max(self.notes[".group_segment_fixed_size"], 1))
        return blocks * block / 4

    def faults(self) -> list[str]:
        found = []
        if self.budgeted and self.notes[".private_segment_fixed_size"] > 0:
            found.append("scratch memory")
        if self.budgeted and self.notes[".vgpr_spill_count"] > 0:
            found.append("a VGPR spill")
        if re.search(r"\bflat_(load|store|atomic)", self.code):
            found.append("flat_ accesses")
        if " mfma " in self.name and "v_mfma_f64_16x16x4" not in self.code:
            found.append("no MFMA instruction")
        nodes = [int(p) for p in re.findall(r"p(\d+)q", self.name)]
        if self.architecture in ("gfx90a", "gfx942") and self.origin != "fused" and max(nodes, default=0) <= 8:
            if self.waves() < 3:
                found.append("fewer than 3 waves on a SIMD")
        return found

    def __str__(self) -> str:
        keys = ["max_flat_workgroup_size", "vgpr_count", "sgpr_count", "group_segment_fixed_size",
                "private_segment_fixed_size", "vgpr_spill_count", "sgpr_spill_count"]
        numbers = "".join(f"{self.notes['.' + key]:8}" for key in keys)
        return f"{self.architecture:8}{self.name:62}{numbers}{self.waves():8.2f}"


def output_of(*command: object) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def listed_name(symbol: str) -> str:
    """From the template arguments in a mangled name."""
    match = re.search(r"shape_(\w+?)ELi0E.*?OpE(\d).*?OrderE(\d)", symbol)
    if not match:
        kernel, scalar = re.search(r"\d(copy|ones)I(.)", symbol).groups()
        return f"{kernel} {'float' if scalar == 'f' else 'double'}"
    shape, verb, order = match.groups()
    return f"{shape.replace('_', '-')} lines {VERBS[int(verb)]} {['entries', 'items'][int(order)]}"


def compiled_name(path: pathlib.Path, symbol: str) -> str:
    kernel = symbol.removeprefix("sumfact_").replace("_", " ", 1)
    return f"{path.name} {kernel.replace('_0', ' entries').replace('_1', ' items')}"


def fused_name(symbol: str) -> str | None:
    """None for the kernels that are not the column kernel."""
    if "ColumnKernel" not in symbol:
        return None
    physics, components = re.search(r"make_(mass|poisson)\w*?ILi(\d)", symbol).groups()
    p, q, collocated = re.search(r"Li(\d+)ELi(\d+)EEELb(\d)", symbol).groups()
    return f"fused {physics} x{components} P={p} Q={q}{' collocated' * int(collocated)}"


def kernels_in(path: pathlib.Path, origin: str, name_of: Callable[[str], str | None]) -> list[Kernel]:
    notes = output_of("llvm-readelf-21", "--notes", path)
    metadata = yaml.safe_load(notes[notes.index("amdhsa.kernels") : notes.rindex("...")])
    architecture = re.search(r"gfx\w+", metadata["amdhsa.target"]).group()
    parts = re.split(r"^[0-9a-f]+ <(\S+)>:$", output_of("llvm-objdump-21", "-d", path), flags=re.M)
    code = dict(zip(parts[1::2], parts[2::2]))
    budgeted = origin != "hiprtc" or path.parent.name == "budgeted"
    return [Kernel(architecture, name, origin, budgeted, k, code[k[".name"]])
            for k in metadata["amdhsa.kernels"] if (name := name_of(k[".name"]))]


def main(build: pathlib.Path) -> int:
    kernels = []
    for origin, name_of in [("listed", listed_name), ("fused", fused_name)]:
        for line in (build / f"{origin}.txt").read_text().splitlines():
            found = kernels_in(pathlib.Path(line), origin, name_of)
            assert found, f"{line} has no kernel"
            kernels += found
    for path in build.glob("hiprtc/*/*/*"):
        kernels += kernels_in(path, "hiprtc", functools.partial(compiled_name, path))
    kernels.sort(key=lambda k: (k.architecture, k.origin, k.name))

    headings = ["threads", "VGPRs", "SGPRs", "LDS", "scratch", "V spill", "S spill", "waves"]
    print(" " * 70 + "".join(f"{heading:>8}" for heading in headings))
    print("\n".join(map(str, kernels)), end="\n\n")
    for (architecture, origin), group in itertools.groupby(kernels, lambda k: (k.architecture, k.origin)):
        own = list(group)
        print(f"{architecture}: {len(own)} {origin} kernels with at most "
              f"{max(k.notes['.vgpr_count'] for k in own)} VGPRs and at least "
              f"{min(k.waves() for k in own):g} waves on a SIMD")
    faults = [f"{k.architecture} {k.name}: {fault}" for k in kernels for fault in k.faults()]
    print("\n".join(faults) or "Every kernel is within its budget.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(pathlib.Path(sys.argv[1])))
