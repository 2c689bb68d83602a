"""Runs the MFEM example on 1, 2 and 4 ranks, on meshes that it writes and on any that are named.

usage: mfem_test.py MPIEXEC PROGRAM [MESH...]
"""

import itertools
import math
import pathlib
import subprocess
import sys
import tempfile
import unittest
from xml.etree import ElementTree

MPIEXEC, PROGRAM, *MESHES = sys.argv[1:]


def mesh_text(geometry: int, elements: list[list[int]], vertices: list[list[float]]) -> str:
    """In MFEM's format. With no boundary listed, MFEM finds it."""
    return "\n".join([
        "MFEM mesh v1.0", "dimension", str(len(vertices[0])), "elements", str(len(elements)),
        *(" ".join(map(str, [1, geometry, *element])) for element in elements),
        "boundary", "0", "vertices", str(len(vertices)), str(len(vertices[0])),
        *(" ".join(map(str, vertex)) for vertex in vertices), ""])


def bent_grid(*cells: int) -> str:
    """Quadrilaterals or hexahedra, no two alike."""
    dim = len(cells)
    grid = list(itertools.product(*(range(count + 1) for count in cells)))
    corners = [(x, y, z)[:dim] for z in range(dim - 1) for x, y in [(0, 0), (1, 0), (1, 1), (0, 1)]]
    elements = [[grid.index(tuple(map(sum, zip(cell, corner)))) for corner in corners]
                for cell in itertools.product(*map(range, cells))]
    vertices = [[x + 0.15 * math.sin(3 * k + d) for d, x in enumerate(at)] for k, at in enumerate(grid)]
    return mesh_text(3 if dim == 2 else 5, elements, vertices)


class MfemExample(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> pathlib.Path:
        (self.folder / name).write_bytes(text.encode())
        return self.folder / name

    def launch(self, mesh: pathlib.Path, ranks: int, *options: str) -> subprocess.CompletedProcess:
        command = [MPIEXEC, "-n", str(ranks), PROGRAM, "--mesh", mesh, "--output", self.folder / "u", *options]
        return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)

    def solve(self, mesh: pathlib.Path, ranks: int, *options: str) -> dict[str, str]:
        result = self.launch(mesh, ranks, *options)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        lines = dict(line.split(": ", 1) for line in result.stdout.splitlines() if ": " in line)
        self.assertLess(float(lines["difference from MFEM"]), 1e-12)
        self.assertLess(int(lines["iterations"]), 15)
        step = ElementTree.parse(lines["for ParaView"]).find(".//DataSet").get("file")
        self.assertEqual(len(ElementTree.parse(self.folder / "u" / step).findall(".//Piece")), ranks)
        return lines

    def assert_same(self, found: dict[str, str], expected: dict[str, str]) -> None:
        for key in ("integral of u", "norm of u", "largest u"):
            self.assertAlmostEqual(float(found[key]) / float(expected[key]), 1, delta=1e-11, msg=key)

    def test_any_ranks_give_one_solution(self) -> None:
        meshes = [self.write("quads.mesh", bent_grid(3, 2)), self.write("hexes.mesh", bent_grid(3, 2, 2))]
        for mesh in [*meshes, *map(pathlib.Path, MESHES)]:
            with self.subTest(mesh.name):
                alone = self.solve(mesh, 1)
                self.assert_same(self.solve(mesh, 2), alone)
                self.assert_same(self.solve(mesh, 4), alone)
                with_idle = self.solve(mesh, 4, "--idle", "1")
                self.assertEqual(float(with_idle["fewest elements on a rank"]), 0)
                self.assert_same(with_idle, alone)

    def test_iterations_stay_flat(self) -> None:
        mesh = self.write("quads.mesh", bent_grid(6, 6))
        runs = [(1, "0", "0"), (2, "1", "0"), (4, "2", "0"), (4, "2", "1")]
        counts = [int(self.solve(mesh, ranks, "--refine", refine, "--idle", idle)["iterations"])
                  for ranks, refine, idle in runs]
        self.assertLessEqual(max(counts) - min(counts), 1, counts)

    def test_unit_square_has_its_known_integral(self) -> None:
        square = self.write("square.mesh", mesh_text(3, [[0, 1, 2, 3]], [[0, 0], [1, 0], [1, 1], [0, 1]]))
        odd = range(1, 400, 2)
        exact = sum(64 / math.pi**6 / (m * m * n * n * (m * m + n * n)) for m in odd for n in odd)
        found = self.solve(square, 2, "--degree", "6", "--refine", "2", "--lor")["integral of u"]
        self.assertAlmostEqual(float(found), exact, delta=1e-8)

    def test_file_from_windows_is_read(self) -> None:
        text = bent_grid(2, 2)
        self.assert_same(self.solve(self.write("dos.mesh", "\ufeff" + text.replace("\n", "\r\n")), 1),
                         self.solve(self.write("unix.mesh", text), 1))

    def test_bad_mesh_is_refused(self) -> None:
        tetrahedron = mesh_text(4, [[0, 1, 2, 3]], [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
        for mesh, cause in [(self.write("tet.mesh", tetrahedron), "element 0 is a Tetrahedron"),
                            (self.folder / "missing.mesh", "is not a file")]:
            result = self.launch(mesh, 2)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(cause, result.stderr)
            self.assertFalse((self.folder / "u").exists())


unittest.main(argv=sys.argv[:1])
