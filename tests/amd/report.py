"""Prints what each AMD kernel in a build folder takes, and fails where one is over its budget."""

import dataclasses
import functools
import itertools
import json
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable

import yaml

VERBS = ["interp", "grad", "interp_transpose", "grad_transpose"]
SCALARS = {"f": "float", "d": "double"}
CONTROL = "control with a compare-and-swap loop"
CDNA_WITH_64_KB = ("gfx90a", "gfx942")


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
    origin: str  # listed, portable, fused, application, scatter, or the folder of a version of hiprtc
    budgeted: bool  # may use no scratch memory
    notes: dict
    code: str
    dynamic_lds: int = 0  # what its launch asks for

    def lds(self) -> int:
        return self.notes[".group_segment_fixed_size"] + self.dynamic_lds

    def block_waves(self) -> int:
        return -(-self.notes[".max_flat_workgroup_size"] // self.notes[".wavefront_size"])

    def waves(self) -> float:
        """Resident on a SIMD. Blocks come whole, so this is their waves over the four SIMDs."""
        gpu = GPUS[self.architecture]
        granules = -(-max(self.notes[".vgpr_count"], 1) // gpu.granule)
        slots = 4 * min(gpu.most_waves, gpu.vgprs // (granules * gpu.granule))
        return min(slots // self.block_waves(), gpu.lds // max(self.lds(), 1)) * self.block_waves() / 4

    def waits_in_scatter(self) -> bool:
        """Whether it waits for memory between most of its atomic additions. It may between two groups
        of them, and each group has at least two."""
        gaps = re.split(r"_atomic_add_f(?:32|64)", self.code)[1:-1]
        return 2 * sum("vmcnt" in gap for gap in gaps) > len(gaps) + 1

    def application_faults(self) -> list[str]:
        found = []
        # Each thread of such a block has work, so only the end of its last wave is idle.
        if 10 * self.notes[".max_flat_workgroup_size"] < 9 * self.block_waves() * self.notes[".wavefront_size"]:
            found.append("more than a tenth of its lanes are idle")
        if self.architecture.startswith("gfx9"):  # RDNA has no atomic addition of doubles.
            found += self.scatter_faults() + ["its scatter waits for each entry"] * self.waits_in_scatter()
        # The linearized solid is only reported. Its physics, and not its plan, sets its registers.
        least = 3 if self.name.startswith(("Poisson", "Elasticity")) else 0 if self.name.startswith("NeoHookean") else 2
        if self.architecture in CDNA_WITH_64_KB and self.waves() < least:
            found.append(f"fewer than {least} waves on a SIMD")
        return found

    def loops_on_compare_and_swap(self) -> bool:
        """Kokkos takes a lock on scratch memory by a 32-bit compare-and-swap in every team kernel,
        so the sign of a loop in place of an add is that the add is missing."""
        return not re.search(r"_atomic_add_f(32|64)", self.code) or "cmpswap_x2" in self.code

    def faults(self) -> list[str]:
        if self.origin == "scatter":
            return self.scatter_faults()
        found = []
        if self.budgeted and self.notes[".private_segment_fixed_size"] > 0:
            found.append("scratch memory")
        # The probes of a matrix keep four doubles for each output. With 24 outputs, some must move to the
        # accumulation registers, which the compiler counts as a spill although it touches no memory.
        if self.budgeted and self.notes[".vgpr_spill_count"] > 0 and not self.name.endswith(" probes"):
            found.append("a VGPR spill")
        if self.origin == "portable" and re.match(r"CountNodes|MoveNodes<\d,\w+,\w+const>", self.name):
            return found + self.scatter_faults()
        if self.origin == "portable":
            return found  # Kokkos hands out scratch memory as generic pointers, and sizes its own teams.
        if re.search(r"\bflat_(load|store|atomic)", self.code):
            found.append("flat_ accesses")
        if " mfma " in self.name and "v_mfma_f64_16x16x4" not in self.code:
            found.append("no MFMA instruction")
        if self.origin == "application":
            return found + self.application_faults()
        if self.origin == "fused":
            return found if " Plane " in self.name else found + self.scatter_faults()  # That one does not scatter.
        nodes = [int(p) for p in re.findall(r"p(\d+)q", self.name)]
        is_small = max(nodes, default=0) <= 8 and not self.name.startswith("bands")
        if self.architecture in CDNA_WITH_64_KB and is_small and self.waves() < 3:
            found.append("fewer than 3 waves on a SIMD")
        return found

    def scatter_faults(self) -> list[str]:
        if self.name == CONTROL:
            missed = self.architecture == "gfx90a" and not self.loops_on_compare_and_swap()
            return ["its loop was not found, so no other would be"] if missed else []
        return ["a compare-and-swap loop"] if self.loops_on_compare_and_swap() else []

    def __str__(self) -> str:
        keys = ["max_flat_workgroup_size", "vgpr_count", "sgpr_count", "group_segment_fixed_size",
                "private_segment_fixed_size", "vgpr_spill_count", "sgpr_spill_count"]
        notes = self.notes | {".group_segment_fixed_size": self.lds()}
        numbers = "".join(f"{notes['.' + key]:8}" for key in keys)
        return f"{self.architecture:8}{self.name:76}{numbers}{self.waves():8.2f}"


def output_of(*command: object) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def listed_name(symbol: str) -> str:
    """From the template arguments in a mangled name."""
    match = re.search(r"shape_(\w+?)ELi0E.*?OpE(\d).*?OrderE(\d)", symbol)
    if not match:
        kernel, scalar = re.search(r"\d(copy|ones|bands)I(.)", symbol).groups()
        return f"{kernel} {SCALARS[scalar]}"
    shape, verb, order = match.groups()
    return f"{shape.replace('_', '-')} lines {VERBS[int(verb)]} {['entries', 'items'][int(order)]}"


def compiled_name(path: pathlib.Path, symbol: str) -> str:
    kernel = symbol.removeprefix("sumfact_").replace("_", " ", 1)
    return f"{path.name} {kernel.replace('_0', ' entries').replace('_1', ' items')}"


def fused_name(symbol: str) -> str | None:
    """None for the kernels that hold no physics."""
    name = output_of("c++filt", symbol)
    if not (kernel := re.search(r"(Column|Component|Face|Tile|Dense|Point|Plane)(?:Evaluator|s|Kernel)<", name)):
        return None
    physics = re.search(r"bakeoff::(\w+<\d, \w+>)|(\w+Sample)", name)
    sizes = re.search(r"FieldSizes(<[\d, ]+>)(, \(\S+ColumnVariant\)1)?", name) or ["", "", ""]
    path = "hip" if "run_operator" in name else "portable"
    variant = " collocated" if sizes[2] else " probes" if kernel[1] == "Plane" and ", true>, Kokkos::" in name else ""
    return f"{path} {kernel[1]} {physics[1] or physics[2]} {sizes[1]}{variant}"


def application_name(symbol: str) -> str | None:
    name = output_of("c++filt", symbol)
    if not (match := re.search(r"command::(\w+)<(\d)>.*?FieldSizes<(\d+)", name)):
        return None
    where = " on faces" if "FaceEvaluator" in name else " on a mesh of order 2" if "MeshKind)3" in name else ""
    return f"{match[1]}{where} in {match[2]}D at degree {int(match[3]) - 2}"


@functools.cache
def planned_lds(build: pathlib.Path, *shape: str) -> dict:
    return json.loads(output_of(build / "dynamic_lds", *shape))


def dynamic_lds_of(kernel: Kernel, build: pathlib.Path) -> int:
    """Where it depends on the sizes of a basis, this takes degree 4 for the tiles of a Laplacian, and
    for any other kernel the most that its plan allows."""
    name = output_of("c++filt", kernel.notes[".name"])
    usual = planned_lds(build, "3", "5", "6", "8")
    if "TileEvaluator" in name:
        own = usual["tiles_of_a_laplacian" if re.search(r"FieldTraits<sumfact::Gradients", name) else "most_of_tiles"]
    elif "TeamPolicy" not in name:
        return 64 * 1024 if kernel.name.startswith("bands") else 0
    elif fixed := re.search(r"> ?>, (\d+)>, Kokkos::TeamPolicy", name) if "OperatorFunctor" in name else None:
        own = int(fixed[1])
    elif verb := re.search(r"Planned<\S+shape_(\d)d_p(\d+)q(\d+)(_float)?, \S+Op\)(\d), \S+Order\)(\d)", name):
        sizes = planned_lds(build, *verb.group(1, 2, 3), "4" if verb[4] else "8")
        own = sizes["verbs"][int(verb[5])][int(verb[6])]
    else:
        own = usual["most_of_a_team"]
    # Kokkos keeps a double for each thread of a team.
    return own + (8 * kernel.notes[".max_flat_workgroup_size"] if "TeamPolicy" in name else 0)


def kernels_in(path: pathlib.Path, origin: str, name_of: Callable[[str], str | None]) -> list[Kernel]:
    notes = output_of("llvm-readelf-21", "--notes", path)
    metadata = yaml.safe_load(notes[notes.index("amdhsa.kernels") : notes.rindex("...")])
    architecture = re.search(r"gfx\w+", metadata["amdhsa.target"]).group()
    parts = re.split(r"^[0-9a-f]+ <(\S+)>:$", output_of("llvm-objdump-21", "-d", path), flags=re.M)
    code = dict(zip(parts[1::2], parts[2::2]))
    budgeted = not origin.startswith("hiprtc") or path.parent.name == "budgeted"
    # Lines whose length is known only at run time cannot be held in registers.
    any_length = re.compile(r"RunTimeFunctions|^(BoundElements|FindPoints)<\d,(32|256)>")
    return [Kernel(architecture, name, origin, budgeted and not any_length.search(name), k, code[k[".name"]])
            for k in metadata["amdhsa.kernels"] if (name := name_of(k[".name"]))]


def scatter_name(symbol: str) -> str | None:
    if "LoopControl" in symbol:
        return CONTROL
    match = re.search(r"(Column|Component|Tile)(?:Evaluator|s)I.*make_diffusionILi\dE(.)", symbol)
    path = " on the HIP path" if "run_operator" in symbol else ""
    return match and f"scatter of {match[1]} {SCALARS[match[2]]}{path}"


def portable_name(symbol: str) -> str | None:
    """None for Kokkos's own kernels."""
    name = output_of("c++filt", symbol)
    functor = re.search(r"Parallel(?:For|Reduce)<.*?(sumfact::.*?), Kokkos::\w+Policy", name)
    return functor and re.sub(r"[\w:]*::|\(anonymous namespace\)|Kernel| ", "", functor[1])


def portable_kernels_in(path: pathlib.Path) -> list[Kernel]:
    """The library's objects hold host code, with the GPU's bundled in a section."""
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copy(path, folder)
        output_of("llvm-objdump-21", "--offloading", copy)
        return [kernel for code in pathlib.Path(folder).glob("*gfx*")
                for kernel in kernels_in(code, "portable", portable_name)]


def main(build: pathlib.Path) -> int:
    def objects_of(origin: str) -> list[pathlib.Path]:
        return [pathlib.Path(line) for line in (build / f"{origin}.txt").read_text().splitlines()]

    kernels = [kernel for path in objects_of("portable") for kernel in portable_kernels_in(path)]
    assert kernels, "the portable path has no kernel"
    for origin, name_of in [("listed", listed_name), ("fused", fused_name), ("application", application_name),
                            ("scatter", scatter_name)]:
        for path in objects_of(origin):
            found = kernels_in(path, origin, name_of)
            assert found, f"{path} has no kernel"
            kernels += found
    for path in build.glob("hiprtc*/*/*/*"):
        kernels += kernels_in(path, path.relative_to(build).parts[0], functools.partial(compiled_name, path))
    for kernel in kernels:
        kernel.dynamic_lds = dynamic_lds_of(kernel, build)
    kernels.sort(key=lambda k: (k.architecture, k.origin, k.name))

    headings = ["threads", "VGPRs", "SGPRs", "LDS", "scratch", "V spill", "S spill", "waves"]
    print(" " * 84 + "".join(f"{heading:>8}" for heading in headings))
    print("\n".join(map(str, kernels)), end="\n\n")
    for (architecture, origin), group in itertools.groupby(kernels, lambda k: (k.architecture, k.origin)):
        own = list(group)
        print(f"{architecture}: {len(own)} {origin} kernels with at most "
              f"{max(k.notes['.vgpr_count'] for k in own)} VGPRs and at least "
              f"{min(k.waves() for k in own):g} waves on a SIMD")
    faults = [f"{k.architecture} {k.origin} {k.name}: {fault}" for k in kernels for fault in k.faults()]
    print("\n".join(faults) or "Every kernel is within its budget.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(pathlib.Path(sys.argv[1])))
