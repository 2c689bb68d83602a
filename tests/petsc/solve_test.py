"""Runs the program behind `./run solve` as a user would. CTest names it in SOLVE, and MPI's launcher in MPIEXEC."""

import json
import math
import os
import pathlib
import re
import struct
import subprocess
import tempfile
import unittest

from gmsh_files import Mesh

MESHES = pathlib.Path(__file__).resolve().parents[2] / "examples/petsc/meshes"
CUBE = {1 + k: (float(k % 4 in (1, 2)), float(k % 4 > 1), float(k // 4)) for k in range(12)}
TWO_CUBES = [(5, 1, list(range(1, 9))), (5, 1, list(range(5, 13)))]


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_on(self, ranks, *arguments):
        launcher = [os.environ["MPIEXEC"], "-n", str(ranks)]
        return subprocess.run([*launcher, os.environ["SOLVE"], *map(str, arguments)], cwd=self.folder,
                              capture_output=True, text=True, timeout=300, check=False)

    def solve(self, mesh, degree, refine=0, ranks=1, more=()):
        ran = self.run_on(ranks, "--mesh", mesh, "--degree", degree, "--refine", refine, "--json", *more)
        self.assertEqual(ran.returncode, 0, ran.stderr)
        self.assertIn("iteration 0", ran.stderr)
        result = json.loads(ran.stdout)
        self.assertTrue(result["converged"])
        return result

    def assert_agree(self, a, b):
        self.assertEqual(a["unknowns"], b["unknowns"])
        self.assertAlmostEqual(a["volume"], b["volume"], delta=1e-13)
        self.assertAlmostEqual(a["l2_error"], b["l2_error"], delta=1e-10)

    def saved(self, content, name="mesh.msh"):
        (self.folder / name).write_bytes(content)
        return self.folder / name


class Solutions(Case):
    def test_the_volume_is_right_and_the_error_falls_at_its_order(self):
        for name, volume, degree in [("cylinder-hex2", 0.784786892578, 2), ("cylinder-hex3", 0.785486531584, 3),
                                     ("block-tet2", 0.803736198629, 2), ("disk-quad2", None, 4),
                                     ("disk-tri3", None, 3)]:
            with self.subTest(name):
                coarse, fine = (self.solve(MESHES / f"{name}.msh", degree, refine) for refine in (0, 1))
                self.assertAlmostEqual(coarse["volume"], volume or math.pi / 4, delta=1e-11 if volume else 1e-4)
                self.assertAlmostEqual(fine["volume"], coarse["volume"], delta=1e-13)
                self.assertGreater(math.log2(coarse["l2_error"] / fine["l2_error"]), degree + 0.7)

    def test_any_number_of_ranks_agree(self):
        two_cells = self.saved(Mesh(CUBE, TWO_CUBES).write("2.2", binary=False))
        for mesh, degree, refine in [(MESHES / "cylinder-hex3.msh", 3, 0), (MESHES / "block-tet2.msh", 3, 0),
                                     (MESHES / "disk-tri3.msh", 2, 2), (two_cells, 4, 0), (two_cells, 2, 1)]:
            alone = self.solve(mesh, degree, refine)
            for ranks in (2, 4):
                with self.subTest(mesh=mesh.name, ranks=ranks):
                    self.assert_agree(self.solve(mesh, degree, refine, ranks), alone)

    def test_the_multigrid_takes_at_most_20_iterations(self):
        for degree, refine in [(2, 0), (2, 1), (2, 2), (3, 1), (4, 0), (4, 1), (5, 1), (6, 0), (6, 1)]:
            with self.subTest(degree=degree, refine=refine):
                self.assertLessEqual(self.solve(MESHES / "cylinder-hex3.msh", degree, refine)["iterations"], 20)

    def test_the_output_has_the_solution_at_its_points(self):
        self.solve(MESHES / "cylinder-hex2.msh", 5, ranks=2, more=["--output", "a & b.vtu"])
        header, data = (self.folder / "a & b.vtu").read_bytes().split(b"\n_", 1)
        self.assertIn(b'NumberOfPoints="8640" NumberOfCells="40"', header)

        def triples(name):
            start = int(re.search(name + rb'.*? offset="(\d+)"', header)[1])
            self.assertEqual(struct.unpack_from("q", data, start)[0], 24 * 8640)
            return struct.iter_unpack("3d", data[start + 8:start + 8 + 24 * 8640])

        for (x, y, z), u in zip(triples(b'"Points"'), triples(b'"displacement"'), strict=True):
            self.assertAlmostEqual(u[2], 3 * math.sin(3 * x + 2 * y + z + 1), delta=1e-3)


class Files(Case):
    def assert_refused(self, cause, *arguments):
        ran = self.run_on(2, *arguments, "--json", "--output", "out.vtu")
        self.assertNotEqual(ran.returncode, 0)
        self.assertEqual(ran.stderr.count(cause), 1, ran.stderr)
        self.assertNotIn("PETSC ERROR", ran.stderr)
        self.assertEqual((ran.stdout, list(self.folder.glob("out*"))), ("", []))

    def test_all_formats_and_line_endings_give_one_result(self):
        original = MESHES / "cylinder-hex2.msh"
        expected = self.solve(original, 2)
        mesh = Mesh.read(original)
        forms = [mesh.write(version, binary) for version in ("2.2", "4.1") for binary in (False, True)]
        texts = [forms[0], original.read_bytes()]
        for k, content in enumerate([*forms, *(text.replace(b"\n", b"\r\n") for text in texts), texts[1].rstrip()]):
            with self.subTest(k):
                self.assert_agree(self.solve(self.saved(content, "~ $(HOME).msh.gz"), 2), expected)

    def test_a_bad_file_gets_one_message(self):
        text = (MESHES / "block-tet2.msh").read_bytes()
        binary = Mesh(CUBE, TWO_CUBES).write("4.1", binary=True)
        prism = (6, 1, [5, 6, 7, 9, 10, 11])
        tetrahedra = [(4, 1, [1, 2, 4, 5]), (4, 1, [2, 4, 5, 13])]
        for cause, content in [
            ("it is empty", b""),
            ("no Gmsh mesh", (MESHES / "block.geo").read_bytes()),
            ("byte order mark", b"\xef\xbb\xbf" + text),
            ("format 4, and only", text.replace(b"4.1 0 8", b"4 0 8")),
            ("cut off within its $Nodes", text[:len(text) // 3]),
            ("cut off within its $Elements", binary[:-30]),
            ("line endings have been converted", binary.replace(b"\n", b"\r\n")),
            ("a carriage return alone", text.replace(b"\n", b"\r")),
            ("mixed cell types", Mesh(CUBE, [TWO_CUBES[0], prism])),
            ("no cells in 2D or 3D", Mesh(CUBE, [(1, 1, [1, 2])])),
            ("only surfaces", Mesh(CUBE, [(3, 1, [1, 2, 3, 4]), (3, 1, [1, 2, 6, 5])])),
            ("(0.5, 0.5, 1.5) is tangled", Mesh(CUBE | {9: CUBE[10], 10: CUBE[9]}, TWO_CUBES)),
            ("cells that do not overlap", Mesh(CUBE | {13: (0.1, 0.1, 0.1)}, tetrahedra)),
        ]:
            with self.subTest(cause):
                data = content if isinstance(content, bytes) else content.write("2.2", binary=False)
                self.assert_refused(cause, "--mesh", self.saved(data))

    def test_a_bad_argument_gets_one_message(self):
        self.assert_refused("there is no such file", "--mesh", "missing.msh")
        self.assert_refused("a degree from 1 to 30, got 0", "--degree", 0)
        self.assert_refused("refinements", "--refine", 12)
        self.assert_refused("--dgree", "--dgree", 2)


if __name__ == "__main__":
    unittest.main()
