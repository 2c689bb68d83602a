# Spack gives a recipe its names by a star import, and is not there when the linters run.
# ruff: noqa: F403, F405
# mypy: disable-error-code="import-not-found,name-defined,misc,untyped-decorator"
from pathlib import Path

from spack.package import *


class Sumfact(CMakePackage, CudaPackage, ROCmPackage):
    """High-order finite element operators by sum factorization, for Kokkos."""

    # The sources are those of the checkout that holds this recipe.
    git = Path(__file__).resolve().parents[3].as_uri()

    license("MIT")  # type: ignore[call-arg]  # mypy takes it for Python's own.

    version("main", branch="main")

    variant("petsc", default=False, description="Build sumfact::petsc, for many ranks")
    variant("libceed", default=False, description="Build the backend for libCEED")

    depends_on("cxx", type="build")
    with default_args(type="build"):
        depends_on("cmake@3.25:")
        depends_on("cli11")
        depends_on("eigen@3.4:")
        depends_on("nlohmann-json")
        depends_on("pkgconfig", when="+petsc")
        depends_on("pkgconfig", when="+libceed")

    depends_on("kokkos@3.4:5.2 +pic")
    depends_on("kokkos ~rocm", when="~rocm")
    depends_on("kokkos ~cuda", when="~cuda")
    depends_on("libceed@0.12:", when="+libceed")
    with when("+petsc"):
        depends_on("mpi")
        depends_on("petsc@3.18: +mpi +double ~complex")

    conflicts("+cuda +rocm")

    # Kokkos is built for one GPU, and sumfact takes its architecture from that.
    with when("+rocm"):
        depends_on("hip@6.2:")
        depends_on("kokkos@4.3: ~cmake_lang cxxstd=20")
        depends_on("petsc@3.20:", when="+petsc")
        conflicts("^kokkos@4.5:4.6 ^hip@7:", msg="This Kokkos crashes in hipMallocAsync on ROCm 7")
    for gpu in ROCmPackage.amdgpu_targets:
        on_amd = f"+rocm amdgpu_target={gpu}"
        depends_on(f"kokkos {on_amd}", when=on_amd)
        depends_on(f"petsc {on_amd}", when=f"+petsc {on_amd}")
        depends_on(f"libceed {on_amd}", when=f"+libceed {on_amd}")

    with when("+cuda"):
        depends_on("cuda@12.8:")
        depends_on("kokkos@4.3: +wrapper ~cmake_lang cxxstd=20")
        depends_on("petsc@3.20:", when="+petsc")
        conflicts("cuda_arch=none", msg="Name the GPU, as in cuda_arch=90")
    for gpu in CudaPackage.cuda_arch_values:
        on_nvidia = f"+cuda cuda_arch={gpu}"
        depends_on(f"kokkos {on_nvidia}", when=on_nvidia)
        depends_on(f"petsc {on_nvidia}", when=f"+petsc {on_nvidia}")
        depends_on(f"libceed {on_nvidia}", when=f"+libceed {on_nvidia}")

    def cmake_args(self) -> list[str]:
        arguments = [
            self.define("BUILD_TESTING", False),
            self.define_from_variant("SUMFACT_PETSC", "petsc"),
            self.define_from_variant("SUMFACT_CEED", "libceed"),
        ]
        if self.spec.satisfies("+rocm"):
            arguments.append(self.define("CMAKE_CXX_COMPILER", self.spec["hip"].hipcc))
        return arguments

    @run_after("install")
    def check_variants(self) -> None:
        """CMake leaves out an optional library whose dependency it cannot use."""
        for name, library in (("petsc", "libsumfact_petsc.a"), ("libceed", "libsumfact_ceed.so")):
            if self.spec.satisfies(f"+{name}") and not find(self.prefix, library):
                raise InstallError(f"{library} was not built, since CMake could not use {name}")
