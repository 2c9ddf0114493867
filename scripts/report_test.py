"""Tests of the benchmark report, on results small enough to work out by hand."""

from __future__ import annotations

import contextlib
import io
import json
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import report


def run(name: str, milliseconds: float, label: str = "aa", **counters: float) -> dict[str, Any]:
    return {
        "name": name,
        "real_time": milliseconds,
        "time_unit": "ms",
        "label": label,
        "GB/s": 1,
        "GFLOP/s": 1,
        "rows": 10,
        "setup_ms": 6,
        "matrix_bytes": 1000,
        "kept_bytes": 100,
        "peak_workspace_bytes": 500,
        **counters,
    }


def failed(name: str, cause: str = "out of memory") -> dict[str, Any]:
    return {"name": name, "error_occurred": True, "error_message": cause, "real_time": 0}


FIRST_RELEASE = Path(__file__).parents[1] / "perf_tests" / "samples" / "release_aa3a3ad.json"
SPMV = [
    run("spmv/reprosparse/a", 1),
    run("spmv/cusparse_alg1/a", 9),
    run("spmv/cusparse_alg2/a", 8),
    run("spmv/reprosparse/b", 2),
    run("spmv/cusparse_alg1/b", 1, distinct_results=3, compared_runs=20),
    failed("spmv/cusparse_alg2/b"),
]


class Report(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, runs: list[dict[str, Any]], device: str = "GPU", **more: Any) -> Path:
        path = self.folder / f"{len(list(self.folder.iterdir()))}.json"
        context = {"device": device, "backend": "cuda", "scale": "1", **more}
        path.write_text(json.dumps({"context": context, "benchmarks": runs}, indent=2))
        return path

    def output(self, *arguments: Path | str, status: int = 0) -> str:
        text = io.StringIO()
        with contextlib.redirect_stdout(text), contextlib.redirect_stderr(text):
            self.assertEqual(report.main([str(argument) for argument in arguments]), status)
        return text.getvalue()

    def test_ratios_are_against_the_fastest_peer_that_finished(self) -> None:
        text = self.output(self.write(SPMV))
        self.assertIn("| spmv, on the caller's CSR | suite | 2 | 2.00x | 0.50x `b` |", text)
        self.assertIn("| `spmv/cusparse_alg2/b` | out of memory |", text)
        self.assertIn("| cusparse | 1 | 20 | 1 |", text)

    def test_a_case_on_which_the_best_peer_fails_stays_out_of_the_mean(self) -> None:
        slow = [run("spmv/reprosparse/c", 1), run("spmv/kk/c", 20), failed("spmv/cusparse_alg1/c")]
        text = self.output(self.write(SPMV + slow))
        self.assertIn("| spmv, on the caller's CSR | suite | 2 | 2.00x |", text)
        self.assertIn("the best peer failed: `spmv/reprosparse/c`, 20.00x", text)

    def test_a_peer_can_be_left_out(self) -> None:
        text = self.output(self.write(SPMV), "--without", "cusparse_alg2")
        self.assertIn("| spmv, on the caller's CSR | suite | 2 | 2.12x |", text)

    def test_small_matrices_stay_out_of_the_main_mean(self) -> None:
        small = [run("spmv/reprosparse/small_a", 1), run("spmv/mkl/small_a", 7)]
        text = self.output(self.write(SPMV + small))
        self.assertIn("| spmv, on the caller's CSR | suite | 2 | 2.00x |", text)
        self.assertIn("| spmv, on the caller's CSR | small | 1 | 7.00x |", text)

    def test_copies_meet_only_in_the_contest_of_any_format(self) -> None:
        times = {"reprosparse": 2, "reprosparse_copied": 1, "mkl": 6, "mkl_optimized": 1.5}
        for operation in ("spmv", "spmv_t", "spmm"):
            runs = [run(f"{operation}/{name}/a", ms) for name, ms in times.items()]
            text = self.output(self.write(runs))
            self.assertIn(f"| {operation}, on the caller's CSR | suite | 1 | 3.00x |", text)
            self.assertIn(f"| {operation}, any format | suite | 1 | 1.50x |", text)

    def test_blocks_count_on_both_sides(self) -> None:
        times = {
            "spmv/reprosparse": 4,
            "spmv/reprosparse_copied": 5,
            "spmv/cusparse_alg1": 12,
            "spmv/cusparse_sell": 10,
            "bsr_spmv/reprosparse": 2,
            "bsr_spmv/cusparse_bsrmv": 8,
        }
        runs = [run(f"{name}/tet_elasticity", ms, unknowns=3) for name, ms in times.items()]
        text = self.output(self.write(SPMV + runs))
        for row in (
            "spmv, on the caller's CSR | unstructured and real | 1 | 3.00x",
            "spmv, any format | unstructured and real | 1 | 4.00x",
            "spmv, any format | suite | 3 | 2.52x",
            "spmv, our CSR against any format | 3+ unknowns a node | 1 | 2.00x",
            "spmv, our BSR against any format | 3+ unknowns a node | 1 | 4.00x",
            "`tet_elasticity` (bsr_spmv/reprosparse) | 2 | 1.0 | 0.0 | cusparse_bsrmv",
        ):
            self.assertIn(f"| {row} |", text)

    def test_a_skipped_variant_leaves_its_case_in_the_mean(self) -> None:
        runs = [run(f"spmv/reprosparse/{matrix}", 1) for matrix in "abc"]
        runs += [run("spmv/cusparse_sell/a", 2), run("spmv/cusparse_sell/b", 2)]
        runs += [failed("spmv/cusparse_sell/c", "skipped: padding"), run("spmv/kk/c", 16)]
        text = self.output(self.write(runs))
        self.assertIn("| spmv, any format | suite | 3 | 4.00x |", text)
        self.assertIn("| `spmv/cusparse_sell/c` | padding |", text)
        self.assertNotIn("failed", text)

    def test_a_case_near_the_cache_counts_only_if_it_is_meant_to_be_small(self) -> None:
        runs = []
        for matrix, size, time in (("a", 400, 2), ("b", 399, 9), ("small_c", 1, 3)):
            runs.append(run(f"spmv/reprosparse/{matrix}", 1, moved_bytes=size))
            runs.append(run(f"spmv/mkl/{matrix}", time, moved_bytes=size))
        text = self.output(self.write(runs, "CPU", cache_bytes="100"))
        self.assertIn("| suite | 1 | 2.00x |", text)
        self.assertIn("| small | 1 | 3.00x |", text)
        self.assertIn("4 times the last-level cache: `spmv/reprosparse/b`, 9.00x.", text)

    def test_mixed_and_fused_products_meet_our_own(self) -> None:
        runs = [run("spmv_mixed/reprosparse/b", 1.6), run("spmv_dot/reprosparse/a", 2)]
        text = self.output(self.write(SPMV + runs + [run("spmv_dot/reprosparse_unfused/a", 3)]))
        self.assertIn("| spmv_mixed | suite | 1 | 1.25x |", text)
        self.assertIn("| spmv_dot | suite | 1 | 1.50x |", text)

    def test_a_file_of_the_first_release_opens(self) -> None:
        text = self.output(FIRST_RELEASE, "--svg", self.folder / "chart.svg")
        self.assertIn("| spmv, on the caller's CSR | suite | 2 | 2.00x |", text)
        self.assertIn("| spmv, any format | suite | 2 | 1.50x |", text)
        self.assertIn("| spgemm | suite | 1 | 3.00x |", text)

    def test_a_matrix_that_changed_between_releases_is_another_input(self) -> None:
        old = json.loads(FIRST_RELEASE.read_text(encoding="utf-8"))
        name = "spmv/reprosparse/tiled_memplus"
        case = next(case for case in old["benchmarks"] if case["name"] == name)
        smaller = {**case, "label": "bb", "rows": case["rows"] * 0.99}
        text = self.output(FIRST_RELEASE, self.write([smaller], **old["context"]))
        self.assertNotIn("DIFFERS", text)
        self.assertIn("| spmv, on the caller's CSR | suite | 1 |", text)

    def test_exact_sums_show_as_time_over_ordered_ones(self) -> None:
        exact = [run("spmv_exact/reprosparse/a", 4), run("spmv_exact/reprosparse/b", 2)]
        text = self.output(self.write(SPMV + exact))
        self.assertIn("| spmv_exact | suite | 2 | 2.00x | 4.00x `a` |", text)

    def test_costs_name_their_largest_case(self) -> None:
        reuse = [
            run("spgemm_reuse/reprosparse/a", 1),
            run("spgemm_reuse/cusparse/a", 1, kept_bytes=400),
        ]
        text = self.output(self.write(SPMV + reuse))
        self.assertIn("in products | 4.5 | 6.0 `a` |", text)
        self.assertIn("over cuSPARSE's | 25.0% | 25.0% `a` |", text)

    def test_a_later_file_replaces_cases_of_the_same_machine(self) -> None:
        text = self.output(self.write(SPMV), self.write([run("spmv/reprosparse/b", 0.5)]))
        self.assertIn("| spmv, on the caller's CSR | suite | 2 | 4.00x | 2.00x `b` |", text)

    def test_our_fingerprints_must_agree_between_machines(self) -> None:
        other = [run("spmv/reprosparse/a", 1, "bb"), run("spmv/reprosparse/b", 1)]
        text = self.output(self.write(SPMV), self.write(other, "CPU"), status=1)
        self.assertIn("Of 2 cases that ran again on the same input, 1 differ", text)
        self.assertIn("**DIFFERS** `spmv/reprosparse/a` | CPU (1.json) | bb", text)

    def test_fingerprints_of_peers_and_of_other_sizes_may_differ(self) -> None:
        other = [run("spmv/reprosparse/a", 1, "bb", rows=20), run("spmv/cusparse_alg1/a", 1, "cc")]
        self.assertNotIn("DIFFERS", self.output(self.write(SPMV), self.write(other, "CPU")))

    def test_a_failure_of_ours_fails_the_report(self) -> None:
        self.output(self.write([failed("spgemm/reprosparse/a")]), status=1)

    def test_a_killed_job_keeps_its_whole_cases(self) -> None:
        path = self.write(SPMV[:3])
        path.write_text(path.read_text()[:-40])
        text = self.output(path)
        self.assertIn("was cut short", text)
        self.assertIn("| spmv, on the caller's CSR | suite | 1 | 9.00x |", text)

    def test_other_files_are_refused_by_name(self) -> None:
        path = self.folder / "other.json"
        self.assertIn("other.json", self.output(path, status=2))
        for content in ("", "[]", '{"context": {}}'):
            path.write_text(content)
            self.assertIn("other.json is not", self.output(path, status=2))

    def test_the_chart_puts_a_faster_case_further_right(self) -> None:
        svg = self.folder / "chart.svg"
        self.output(self.write(SPMV, "R&D <GPU>"), "--svg", svg)
        dots = ElementTree.parse(svg).findall("{*}circle")
        self.assertEqual([dot.findtext("{*}title") for dot in dots], ["a: 8.00x", "b: 0.50x"])
        self.assertGreater(float(dots[0].attrib["cx"]), float(dots[1].attrib["cx"]))

    def test_the_chart_keeps_an_outlier_at_the_end_of_its_axis(self) -> None:
        svg = self.folder / "chart.svg"
        runs = [run(f"spadd/reprosparse/{name}", 1) for name in "ab"]
        runs += [run("spadd/cusparse/a", 16), run("spadd/cusparse/b", 400)]
        self.output(self.write(runs), "--svg", svg)
        first, second = ElementTree.parse(svg).findall("{*}circle")
        self.assertEqual(first.attrib["cx"], second.attrib["cx"])
        self.assertIn("16x or more", svg.read_text())

    def test_the_chart_omits_a_contest_in_which_only_we_copied(self) -> None:
        svg = self.folder / "chart.svg"
        times = {"reprosparse": 2, "reprosparse_copied": 1, "cusparse_alg1": 4}
        runs = [run(f"spmv_t/{name}/a", ms) for name, ms in times.items()]
        text = self.output(self.write(runs), "--svg", svg)
        self.assertIn("| spmv_t, any format (no peer copied) | suite | 1 | 4.00x |", text)
        self.assertNotIn("any format", svg.read_text())
        self.output(self.write(runs + [run("spmv_t/cusparse_transposed_alg1/a", 1)]), "--svg", svg)
        self.assertIn("spmv_t, any format", svg.read_text())


if __name__ == "__main__":
    unittest.main()
