"""Executes the machine code of each family of kernels for one AMD GPU, and compares it with the reference."""

import argparse
import ctypes
import functools
import pathlib
import sys
import tempfile
import traceback

from machine import CodeObject

Launch = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_char_p, ctypes.c_uint,
                          ctypes.c_uint, ctypes.c_uint, ctypes.POINTER(ctypes.c_void_p))

# With no barriers, waves read tiles that others have yet to write. These cases have several waves.
CONTROL_CASES = ["Operators.Tiles", "Verbs.Bands"]


def main(build: pathlib.Path, architecture: str, cases: str | None, is_control: bool) -> bool:
    @functools.cache
    def load(code: bytes) -> CodeObject:
        with tempfile.NamedTemporaryFile() as file:
            file.write(code)
            file.flush()
            loaded = CodeObject(pathlib.Path(file.name))
        if is_control:
            loaded.leave_out("s_barrier")
        return loaded

    compiled = [load(pathlib.Path(line).read_bytes())
                for line in (build / f"execute_{architecture}.txt").read_text().splitlines()]
    errors = []

    def launch(code: int, code_bytes: int, symbol: bytes, columns: int, rows: int, threads: int, arguments) -> bool:
        try:
            name = symbol.decode()
            owner = load(ctypes.string_at(code, code_bytes)) if code_bytes else next(c for c in compiled if name in c.kernels)
            owner.launch(name, (columns, rows), threads, arguments)
            return True
        except Exception as error:  # It cannot pass through the C++ that called this.
            errors.append(error)
            traceback.print_exc()
            return False

    usual = "*" if architecture.startswith("gfx9") else "-MatrixCores.*"
    names = ":".join(CONTROL_CASES) if is_control else cases or usual
    library = ctypes.CDLL(build.resolve() / "libexecuted_cases.so")
    failed = library.sumfact_execute(architecture.encode(), names.encode(), Launch(launch))
    return not errors and failed == (len(CONTROL_CASES) if is_control else 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=pathlib.Path)
    parser.add_argument("architecture")
    parser.add_argument("--cases", help="a GoogleTest filter")
    parser.add_argument("--control", action="store_true", help="leave out the barriers, and succeed only if the results are wrong")
    given = parser.parse_args()
    sys.exit(0 if main(given.build, given.architecture, given.cases, given.control) else 1)
