"""Spack recipe. It builds the clone that it lies in."""

from pathlib import Path
from typing import List

from spack_repo.builtin.build_systems.cmake import CMakePackage

from spack.package import conflicts, depends_on, variant, version

SCALARS = ("float", "double", "complex_float", "complex_double")


class Reprosparse(CMakePackage):  # type: ignore[misc]
    """Sparse kernels on Kokkos that give the same bits on every CPU and GPU."""

    git = Path(__file__).resolve().parents[5].as_uri()

    version("main", branch="main")

    variant("shared", default=True, description="Build shared libraries")
    variant("program", default=True, description="Build the reprosparse program")
    variant("openmp", default=True, description="Run on CPU threads")
    variant("cuda", default=False, description="Run on NVIDIA GPUs; set kokkos' cuda_arch")
    variant("rocm", default=False, description="Run on AMD GPUs; set kokkos' amdgpu_target")
    variant("fortran", default=False, description="Build the Fortran module")
    variant("kokkos_kernels", default=False, description="Stand in for Kokkos Kernels' kernels")
    variant("tpetra", default=False, description="Build the Tpetra and Belos adapters")
    variant("tpetra_override", default=False, when="+tpetra", description="Stand in for Trilinos")
    variant(
        "scalars",
        default=",".join(SCALARS),
        values=SCALARS,
        multi=True,
        description="The value types to build",
    )

    depends_on("cxx", type="build")
    depends_on("c", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("kokkos +shared", when="+fortran")
    depends_on("cmake@3.22:", type="build")
    depends_on("kokkos@3.4: +serial ~cmake_lang")
    depends_on("kokkos +openmp", when="+openmp")
    depends_on("kokkos@4.2: +cuda +wrapper", when="+cuda")
    depends_on("cuda@12:", when="+cuda")
    depends_on("kokkos@4.2: +rocm", when="+rocm")
    depends_on("hip@6:", when="+rocm")
    depends_on("kokkos-kernels@4.5:4.7", when="+kokkos_kernels")
    depends_on("trilinos@16.1: +tpetra +belos +mpi", when="+tpetra")
    depends_on("trilinos@16.1 +shared +amesos2 +ifpack2 +muelu", when="+tpetra_override")
    # Trilinos fixes its Kokkos' back ends by its own variants.
    depends_on("trilinos +openmp", when="+tpetra +openmp")
    depends_on("trilinos +cuda +wrapper", when="+tpetra +cuda")
    depends_on("trilinos +rocm", when="+tpetra +rocm")
    depends_on("zlib-api")
    depends_on("cli11@2.1:", type="build", when="+program")
    depends_on("googletest +gmock", type="test")
    depends_on("mpfr", type="test")

    conflicts("+cuda", when="+rocm", msg="Kokkos runs on one kind of GPU at a time")

    def cmake_args(self) -> List[str]:
        arguments = [
            self.define("Kokkos_ROOT", self.spec["kokkos"].prefix),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("REPROSPARSE_SCALARS", "scalars"),
            self.define_from_variant("REPROSPARSE_ENABLE_PROGRAM", "program"),
            self.define_from_variant("REPROSPARSE_ENABLE_FORTRAN", "fortran"),
            self.define_from_variant("REPROSPARSE_ENABLE_KOKKOS_KERNELS", "kokkos_kernels"),
            self.define_from_variant("REPROSPARSE_ENABLE_TPETRA", "tpetra"),
            self.define(
                "REPROSPARSE_ENABLE_TPETRA_OVERRIDE", self.spec.satisfies("+tpetra_override")
            ),
            self.define("REPROSPARSE_ENABLE_TESTS", self.run_tests),
            self.define("REPROSPARSE_ENABLE_PERF_TESTS", False),
        ]
        if self.spec.satisfies("^kokkos +rocm"):
            arguments.append(self.define("CMAKE_CXX_COMPILER", self.spec["hip"].hipcc))
        elif self.spec.satisfies("^kokkos +wrapper"):
            arguments.append(self.define("CMAKE_CXX_COMPILER", self["kokkos"].kokkos_cxx))
        return arguments
