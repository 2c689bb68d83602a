"""Runs clang-tidy on every source file of the project, from the first build folder that has it."""

import concurrent.futures
import json
import os
import pathlib
import re
import subprocess
import sys

PROJECT = pathlib.Path(__file__).resolve().parent.parent
# HIP 6's headers use a macro that clang 22 does not define.
HIP_FLAGS = ["--extra-arg-before=-xhip", "--extra-arg=--cuda-host-only", "--extra-arg=-D__AMDGCN_WAVEFRONT_SIZE=64"]
# The other compile commands are g++'s, with its own warnings and its own headers for the sanitizers.
GCC_HEADERS = subprocess.check_output(["g++", "-print-file-name=include"], text=True).strip()
GCC_FLAGS = ["--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-Wno-unused-command-line-argument",
             f"--extra-arg=-idirafter{GCC_HEADERS}"]
# This stands in for libCEED where that is missing, and CI has libCEED.
NEVER_BUILT_IN_CI = {"bench/no_ceed.cpp"}


def tidy(job: tuple[str, dict]) -> bool:
    source, entry = job
    folder = pathlib.Path(entry["directory"]) / "tidy" / source.replace("/", "_")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "compile_commands.json").write_text(json.dumps([entry]))
    flags = HIP_FLAGS if "hipcc" in entry["command"] else GCC_FLAGS
    result = subprocess.run(
        ["clang-tidy-22", "--quiet", f"--config-file={PROJECT}/.clang-tidy", "-p", folder, *flags, source],
        capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def sources_of(entry: dict) -> set[pathlib.Path]:
    """The project's sources that one compilation holds. CMake may have joined several into one."""
    file = pathlib.Path(entry["file"])
    joined = re.findall(r'#include "(.+\.cpp)"', file.read_text()) if "Unity" in file.parts else [file]
    # One generated source of each registry instantiates its kernels, which live in headers.
    return {pathlib.Path(source.name) if PROJECT / "build" in source.parents else source
            for source in (pathlib.Path(name).resolve() for name in joined)}


def main(builds: list[str]) -> int:
    entries = [entry for build in builds
               for entry in json.loads(pathlib.Path(build, "compile_commands.json").read_text())]
    jobs = {}
    # tests/amd/library_sample.cpp instantiates the kernels of these, for one shape in place of many.
    covered = {pathlib.Path(f"listed_{kind}_0.cpp") for kind in ("kernels", "teams", "point_teams")}
    for entry in entries:
        if not sources_of(entry) <= covered:
            covered |= sources_of(entry)
            jobs[entry["file"]] = entry
    tracked = subprocess.run(["git", "-c", "safe.directory=*", "ls-files", "*.cpp"], cwd=PROJECT, check=True,
                             capture_output=True, text=True).stdout.split()
    missed = [name for name in tracked if PROJECT / name not in covered and name not in NEVER_BUILT_IN_CI]
    if missed:
        print("No build has these, so clang-tidy cannot check them:", *missed)
        return 1
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(tidy, jobs.items()))
    print(f"clang-tidy passed {sum(passed)} of {len(passed)} compilations")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
