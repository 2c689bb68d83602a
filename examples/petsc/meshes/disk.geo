// A disk of radius 1/2. Its area is pi / 4. The upper half of its rim is "clamped", and the lower "loaded".
// gmsh -2 -order 3 -format msh41 disk.geo -o disk-tri3.msh
// gmsh -2 -order 2 -format msh22 -setnumber quads 1 disk.geo -o disk-quad2.msh
DefineConstant[quads = 0];
Point(5) = {0, 0, 0};
For i In {0:3}
  Point(1 + i) = {0.5 * Cos(i * Pi / 2), 0.5 * Sin(i * Pi / 2), 0};
EndFor
For i In {0:3}
  Circle(1 + i) = {1 + i, 5, 1 + (i + 1) % 4};
EndFor
Curve Loop(1) = {1:4};
Plane Surface(1) = {1};
Physical Curve("clamped", 1) = {1, 2};
Physical Curve("loaded", 2) = {3, 4};
Physical Surface("solid", 3) = {1};
Mesh.MeshSizeMin = 0.3 + 0.2 * quads;
Mesh.MeshSizeMax = 0.3 + 0.2 * quads;
Mesh.SubdivisionAlgorithm = quads;
