"""Reads a Gmsh file of format 4.1 as text, and writes it again in the other formats."""

import struct

# The nodes and the dimension of each type of element that the tests use.
TYPES = {1: (2, 1), 2: (3, 2), 3: (4, 2), 4: (4, 3), 5: (8, 3), 6: (6, 3), 8: (3, 1), 9: (6, 2), 10: (9, 2),
         11: (10, 3), 12: (27, 3)}


class Mesh:
    def __init__(self, nodes, elements):
        self.nodes = nodes  # {tag: (x, y, z)}
        self.elements = elements  # [(type, physical group, node tags)]

    @classmethod
    def read(cls, path):
        text = path.read_text()

        def words(name):
            return iter(text.split(f"${name}\n")[1].split(f"$End{name}")[0].split())

        def take(source, count, kind=int):
            return [kind(next(source)) for _ in range(count)]

        source = words("Nodes")
        nodes = {}
        for _ in range(take(source, 4)[0]):
            for tag in take(source, take(source, 4)[3]):
                nodes[tag] = tuple(take(source, 3, float))
        source = words("Elements")
        elements = []
        for _ in range(take(source, 4)[0]):
            *_, kind, count = take(source, 4)
            elements += [(kind, 1, take(source, 1 + TYPES[kind][0])[1:]) for _ in range(count)]
        return cls(nodes, elements)

    def write(self, version, binary):
        def row(layout, *values):
            return struct.pack("=" + layout, *values) if binary else " ".join(map(repr, values)).encode() + b"\n"

        def section(name, body):
            return f"${name}\n".encode() + body + (b"\n" if binary else b"") + f"$End{name}\n".encode()

        head = section("MeshFormat", f"{version} {int(binary)} 8\n".encode() + (row("i", 1) if binary else b""))
        numbered = list(enumerate(self.elements, 1))
        if version == "2.2":
            nodes = b"".join(row("i3d", tag, *x) for tag, x in self.nodes.items())
            elements = b"".join(
                row(f"{6 + len(own)}i", *((kind, 1, 2, k) if binary else (k, kind, 2)), group, 1, *own)
                for k, (kind, group, own) in numbered)
            return (head + section("Nodes", b"%d\n" % len(self.nodes) + nodes)
                    + section("Elements", b"%d\n" % len(numbered) + elements))
        entities = row("4Q", 0, 1, 1, 1) + 3 * row("i6dQiQ", 1, *6 * [0.0], 1, 1, 0)
        nodes = row("4Q", 1, len(self.nodes), min(self.nodes), max(self.nodes)) + row("3iQ", 3, 1, 0, len(self.nodes))
        nodes += b"".join(row("Q", tag) for tag in self.nodes) + b"".join(row("3d", *x) for x in self.nodes.values())
        elements = row("4Q", len(numbered), len(numbered), 1, len(numbered))
        for k, (kind, _, own) in numbered:
            elements += row("3iQ", TYPES[kind][1], 1, kind, 1) + row(f"{1 + len(own)}Q", k, *own)
        return head + section("Entities", entities) + section("Nodes", nodes) + section("Elements", elements)
