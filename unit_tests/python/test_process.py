"""Threads, forks, the order of imports, and exit. Each case has an interpreter of its own."""

import subprocess
import sys
import textwrap

import pytest
import reprosparse as rs

SYSTEM = """
import numpy as np, scipy.sparse as sp, reprosparse as rs
line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(150, 150))
a = sp.kronsum(line, line, "csr")
b = np.ones(a.shape[0])
"""


def run(*pieces):
    code = "".join(map(textwrap.dedent, pieces))
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_neither_torch_nor_cupy_is_imported():
    assert run(SYSTEM, "import sys; rs.solve(a, b); print({'torch', 'cupy'} & {*sys.modules})") == (
        "set()\n"
    )


@pytest.mark.parametrize("other", ["torch", "cupy"])
def test_either_may_be_imported_first(other):
    pytest.importorskip(other)
    if other == "cupy" and not rs.gpu_backend():
        pytest.skip("this build has no GPU back end")
    device = "cuda" if rs.gpu_backend() else "cpu"
    move = {"torch": f"torch.as_tensor(b, device='{device}')", "cupy": "cupy.asarray(b)"}[other]
    theirs = f"import numpy, {other}; b = numpy.ones(10**6); x = {move}; float((x + x).sum())\n"
    ours = SYSTEM + "print(rs.fingerprint(rs.solve(a, b, M='multigrid')))\n"
    both = "print(float(rs.dot(x, x)), float(x.sum()))"
    assert run(theirs, ours, both) == run(ours, theirs, both) == run(ours) + "1000000.0 1000000.0\n"


def test_the_gil_is_released():
    """With so long an interval, the main thread runs only if the other one lets go of the GIL."""
    output = run(
        SYSTEM,
        """
        import sys, threading
        rs.solve(a, b)
        sys.setswitchinterval(1000)
        plan, out, is_done = rs.SpmvPlan(a), b.copy(), False
        def work():
            for _ in range(100_000):
                if is_done:
                    return print("released")
                plan.apply(b, out=out)
        thread = threading.Thread(target=work)
        thread.start()
        is_done = True
        """,
    )
    assert output == "released\n"


def test_a_signal_ends_a_solve():
    output = run(
        SYSTEM,
        """
        import signal, time
        chain = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(10**6, 10**6), format="csr")
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        start = time.monotonic()
        try:
            rs.solve(chain, np.ones(10**6), maxiter=10**5)
        except KeyboardInterrupt:
            print(time.monotonic() - start < 3)
        """,
    )
    assert output == "True\n"


def test_threads_share_a_plan_and_one_of_them_starts_the_library():
    output = run(
        SYSTEM,
        """
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(4) as pool:
            plans = list(pool.map(rs.Preconditioner, [a] * 4))
            found = set(pool.map(lambda _: rs.fingerprint(rs.solve(a, b, M=plans[0])), range(12)))
        print(found == {rs.fingerprint(rs.solve(a, b, M="multigrid"))})
        """,
    )
    assert output == "True\n"


def test_a_forked_child_gets_the_same_bits():
    output = run(
        SYSTEM,
        """
        import os, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        bits = rs.fingerprint(rs.solve(a, b, M="multigrid"))
        if os.fork() == 0:
            print(bits == rs.fingerprint(rs.solve(a, b, M="multigrid")), flush=True)
            # As multiprocessing does. At a normal exit, a Kokkos with CUDA complains.
            os._exit(0) if rs.gpu_backend() else exit()
        else:
            print(os.wait()[1])
        """,
    )
    assert output == "True\n0\n"


@pytest.mark.parametrize(
    "call", ["rs.spgemm(a, a)", "rs.solve(plan, b, monitor=lambda *_: None)", "plan @ b"]
)
def test_exit_is_clean_with_plans_alive_and_daemons_at_work(call):
    output = run(
        SYSTEM,
        f"""
        import atexit, threading, time
        plan = rs.SpmvPlan(a)
        plan.cycle = plan
        atexit.register(lambda: print(float(rs.sum(plan @ b))))
        def work():
            while True:
                {call}
        for _ in range(3):
            threading.Thread(target=work, daemon=True).start()
        time.sleep(0.2)
        """,
    )
    assert output == "600.0\n"
