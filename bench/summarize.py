"""Summarizes the JSON that sumfact_bench writes, as Markdown tables and, if asked, a plot."""

import argparse
import collections
import json
import pathlib
import statistics

Runs = dict[tuple[str, str], dict]  # by shape and verb
Results = dict[str, dict[str, Runs]]  # by family and contender

PLOTTED = {"hip": "HIP path", "portable": "portable path", "libceed": "libCEED"}


def read(path: pathlib.Path) -> Results:
    results = collections.defaultdict(lambda: collections.defaultdict(dict))
    for run in json.loads(path.read_text())["benchmarks"]:
        if "share" in run:
            family, shape, verb, contender = run["name"].split("/")[:4]
            results[family][contender][shape, verb] = run
    for family in results.values():
        # On a host, libCEED is the better of its backends in each case.
        for backend in [name for name in family if name.startswith("libceed-")]:
            for case, run in family[backend].items():
                family["libceed"][case] = max(run, family["libceed"].get(case, run), key=lambda each: each["share"])
    return results


def ratios(ours: Runs, theirs: Runs) -> list[float]:
    return [run["share"] / theirs[case]["share"] for case, run in ours.items() if case in theirs]


def spread(values: list[float]) -> str:
    return f"{statistics.geometric_mean(values):.2f} ({min(values):.2f})" if values else ""


def print_table(title: str, headings: list[str], rows: list[list[str]]) -> None:
    print(f"\n{title}\n")
    for row in [headings, ["---"] * len(headings), *rows]:
        print("| " + " | ".join(row) + " |")


def print_summary(results: Results) -> None:
    contenders = list(dict.fromkeys(name for family in results.values() for name in family))
    shares = [
        [name, *(spread([run["share"] for run in family.get(c, {}).values()]) for c in contenders)]
        for name, family in results.items()
    ]
    print_table("Share of copy bandwidth: geometric mean (least)", ["family", *contenders], shares)

    ours = "hip" if "hip" in contenders else "portable"
    rivals = [name for name in contenders if name != ours and name.startswith(("portable", "libceed", "unfused", "one-basis"))]
    rows = [[name, *(spread(ratios(family[ours], family.get(rival, {}))) for rival in rivals)]
            for name, family in results.items() if ours in family]
    if rivals:
        print_table(f"Speed of the {ours} path over each: geometric mean (least)", ["family", *rivals], rows)


def print_layouts(results: Results) -> None:
    left = results["left"]["portable"] if "left" in results else {}
    rows = [[name, spread(ratios(left, results[name]["portable"]))] for name in ("2d", "3d") if name in results]
    if left and rows:
        print_table("Speed in LayoutLeft over LayoutRight: geometric mean (least)", ["family", "portable"], rows)


def print_points(results: Results) -> None:
    """Forward and transposed verbs at points are different kernels, so they get a row each."""
    rows = []
    for name, family in results.items():
        for flow in ("forward", "transposed") if name.startswith("points") and "hip" in family else ():
            ours = {case: run for case, run in family["hip"].items() if ("transpose" in case[1]) == (flow != "forward")}
            shares = [run["share"] for run in ours.values()]
            even = results.get("points-27", {}).get("hip", {}) if not name[-1].isdigit() else {}
            over = [spread(ratios(ours, theirs)) for theirs in (family.get("libceed", {}), even)]
            rows.append([name, flow, spread(shares), *over])
    if rows:
        headings = ["family", "verbs", "share", "speed over libceed", "speed over an even cloud"]
        print_table("The HIP path at points: geometric mean (least)", headings, rows)


def print_bakeoff(results: Results) -> None:
    rows = []
    for name, family in results.items():
        if name.startswith("bp") and name[2:].isdigit():
            ours = family["hip" if "hip" in family else "portable"]
            rows.append([name, "GDoF/s", *(f"{run['GDoF/s']:.3g}" for run in ours.values())])
            rows.append([name, "share", *(f"{run['share']:.2f}" for run in ours.values())])
            if over := ratios(ours, family.get("libceed", {})):
                rows.append([name, "over libceed", *(f"{ratio:.2f}" for ratio in over)])
            degrees = [degree for degree, _ in ours]
    if rows:
        print_table("Fused operators", ["problem", "", *degrees], rows)


def print_solving(results: Results) -> None:
    """These run on the meshes of BP3 and count its bytes, so a ratio of shares is a number of applies."""
    applies = results.get("bp3", {}).get("hip") or results.get("bp3", {}).get("portable", {})
    rows = [[name, contender, *(f"{run['share'] / runs[case]['share']:.2g}" if case in runs else ""
                                for case, run in applies.items())]
            for name in ("bp3-diagonal", "bp3-prolong", "bp3-restrict")
            for contender, runs in results.get(name, {}).items() if "-" not in contender]
    if applies and rows:
        print_table("Time in applies of BP3", ["family", "", *(degree for degree, _ in applies)], rows)


def draw(panels: dict[str, dict[str, dict[int, float]]], label: str, path: pathlib.Path) -> None:
    """Each panel has the shares of each contender, by size."""
    from matplotlib import pyplot, ticker  # Only a plot needs it.

    figure, axes = pyplot.subplots(1, len(panels), figsize=(11, 3), sharey=True, layout="constrained")
    lines = {}
    for axis, (title, curves) in zip(axes, panels.items()):
        for color, (contender, name) in enumerate(PLOTTED.items()):
            if shares := sorted(curves[contender].items()):
                lines[name], = axis.plot(*zip(*shares), ".-", color=f"C{color}")
        axis.set(title=title, xlabel=label, ylim=(0, 1.1))
        axis.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
        axis.grid(alpha=0.3)
    axes[0].set_ylabel("share of copy bandwidth")
    figure.legend(lines.values(), lines.keys(), loc="outside upper center", ncols=3)
    figure.savefig(path, dpi=100)


def curves_of(results: Results, families: list[str], cases: dict[int, tuple[str, str]]) -> dict[str, dict[int, float]]:
    return {contender: {size: runs[case]["share"] for size, case in cases.items()
                        for runs in (results[family][contender] for family in families) if case in runs}
            for contender in PLOTTED}


def plot_verbs(results: Results, path: pathlib.Path) -> None:
    families = ["main", "high", "3d", "run-time-sizes"]
    draw({verb: curves_of(results, families, {p: (f"3d-p{p}q{p + 1}", verb) for p in range(2, 17)})
          for verb in ("interp", "grad", "interp_transpose", "grad_transpose")}, "P (3D, Q = P + 1)", path)


def plot_operators(results: Results, path: pathlib.Path) -> None:
    cases = {degree: (f"degree-{degree}", "operator") for degree in range(1, 16)}
    panels = {"Mass (BP1)": ["bp1"], "Poisson (BP3)": ["bp3", "bp3-high"], "Vector Poisson (BP4)": ["bp4"],
              "Collocated Poisson (BP5)": ["bp5"]}
    draw({title: curves_of(results, families, cases) for title, families in panels.items()}, "degree", path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=pathlib.Path)
    parser.add_argument("--plot", type=pathlib.Path, help="where to write a picture of the verbs")
    parser.add_argument("--plot-operators", type=pathlib.Path, help="likewise, of the operators")
    arguments = parser.parse_args()
    all_results = read(arguments.results)
    print_summary(all_results)
    print_layouts(all_results)
    print_points(all_results)
    print_bakeoff(all_results)
    print_solving(all_results)
    if arguments.plot:
        plot_verbs(all_results, arguments.plot)
    if arguments.plot_operators:
        plot_operators(all_results, arguments.plot_operators)
