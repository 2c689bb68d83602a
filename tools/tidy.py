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


def tidy(job: tuple[str, dict]) -> bool:
    source, entry = job
    folder = pathlib.Path(entry["directory"]) / "tidy" / source.replace("/", "_")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "compile_commands.json").write_text(json.dumps([entry]))
    hip = HIP_FLAGS if "hipcc" in entry["command"] else []
    result = subprocess.run(
        ["clang-tidy-22", "--quiet", f"--config-file={PROJECT}/.clang-tidy", "-p", folder, *hip, source],
        capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main(builds: list[str]) -> int:
    jobs = {}
    for build in builds:
        for entry in json.loads(pathlib.Path(build, "compile_commands.json").read_text()):
            # One generated shard of each path instantiates the kernels, which live in headers.
            generated = PROJECT / "build" in pathlib.Path(entry["file"]).parents
            if not generated or re.search(r"/(emulated_\w+|simd/\w+)/shard_0.cpp$", entry["file"]):
                jobs.setdefault(entry["file"], entry)
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(tidy, jobs.items()))
    print(f"clang-tidy passed {sum(passed)} of {len(passed)} files")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
