"""A project's own flags cannot change what its plugin computes."""

import platform

import pytest
from projects import COMPILERS, SOURCE, build, orrery, run, write_project

SPINNER = SOURCE / "examples/spinner/spinner.cpp"
SCENE = """
plugins = ["spinner"]
entity = [{ transform.euler_degrees = [10, 20, 30], spin.radians_per_second = 1.7 }]
"""
RECKLESS = "-Ofast -ffast-math -funsafe-math-optimizations -ffp-contract=fast -march=native"

# GCC's vectoriser fuses this, whatever -ffp-contract says.
COMPLEX_PRODUCT = """
void multiply(double* restrict out, const double* restrict a, const double* restrict b) {
    out[0] = a[0] * b[0] - a[1] * b[1];
    out[1] = a[0] * b[1] + a[1] * b[0];
}
"""


def hash_of(prefix, scene):
    return orrery(prefix, "run", scene, "--ticks", "500")["hash"]


@pytest.mark.parametrize("compiler", COMPILERS)
def test_fast_maths_for_this_processor_gives_our_own_builds_hash(prefix, tmp_path, compiler):
    body = """find_package(Orrery REQUIRED)
              orrery_add_plugin(spinner SOURCES spinner.cpp)
              orrery_add_scene(spin.toml)"""
    write_project(tmp_path, body, files={"spinner.cpp": SPINNER.read_text(), "spin.toml": SCENE})
    built = build(tmp_path, compiler, CMAKE_PREFIX_PATH=prefix, CMAKE_BUILD_TYPE="",
                  CMAKE_CXX_FLAGS=RECKLESS)

    # The copy of the scene finds the plugin beside it, and the original finds ours.
    assert (built / "spinner.so").exists()
    assert hash_of(prefix, built / "spin.toml") == hash_of(prefix, tmp_path / "spin.toml")


def test_no_fused_instruction_is_emitted_for_a_processor_that_has_them(prefix, tmp_path):
    body = """find_package(Orrery REQUIRED)
              orrery_add_plugin(product SOURCES product.c)
              target_link_options(product_module PRIVATE LINKER:--undefined-version)"""
    write_project(tmp_path, body, "C", {"product.c": COMPLEX_PRODUCT})
    processor = "x86-64-v4" if platform.machine() == "x86_64" else "armv8.2-a"
    built = build(tmp_path, CMAKE_PREFIX_PATH=prefix, CMAKE_BUILD_TYPE="",
                  CMAKE_C_FLAGS=f"-march={processor}")

    code = run("objdump", "--disassemble=multiply", built / "product.so").stdout
    assert "mulpd" in code or "mulsd" in code or "fmul" in code
    assert not any(fused in code for fused in ("fmadd", "fmsub", "fmla", "fmls"))
