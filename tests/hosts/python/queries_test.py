"""Rays and shapes, through the Python client."""

import math

import orrery
import pytest
from orrery import Ray, Shape

DOWN = (0, -1, 0)
ABOVE = (0, 10, 0)


@pytest.fixture
def host(start_host):
    return start_host("../targets.toml", options=["--read-only"])


def names(hits):
    return [hit.collider_name for hit in hits]


def test_a_batch_of_rays_traces_the_outline_of_the_ball(host):
    offsets = [step / 20 for step in range(-9, 10)]
    *hits, miss = host.cast_rays([Ray((x, 10, 0), DOWN) for x in [*offsets, 60]])
    assert miss is None
    for x, hit in zip(offsets, hits, strict=True):
        rise = math.sqrt(0.25 - x * x)
        assert hit.collider_name == "ball"
        assert hit.distance == pytest.approx(5 - rise, abs=1e-3)
        assert hit.point == pytest.approx([x, 5 + rise, 0], abs=1e-3)
        assert hit.normal == pytest.approx([2 * x, 2 * rise, 0], abs=1e-3)


def test_a_ray_takes_a_filter_a_reach_and_a_limit(host):
    assert names(host.cast_through(Ray(ABOVE, DOWN))) == ["ball", "shelf", "floor"]
    assert names(host.cast_through(Ray(ABOVE, DOWN, sensors=True), limit=2)) == [None, "ball"]
    assert names(host.cast_through(Ray(ABOVE, DOWN, ignore="cart"))) == ["ball", "floor"]
    assert host.cast(Ray(ABOVE, DOWN, distance=0)) is None
    shelf = host.cast(Ray(ABOVE, DOWN, mask=2))
    assert (host[f"{shelf.collider}/name.text"], shelf.body_name) == ("shelf", "cart")


def test_shapes_are_cast_and_overlapped_and_change_no_hash(host):
    before = host.hash
    box = {"shape": "box"}
    flat, turned = host.cast_shapes(
        Shape((9, 10, 0), DOWN, box, {"euler_degrees": [0, 0, degrees]}) for degrees in (0, 45)
    )
    assert flat.distance == pytest.approx(9.5, abs=0.01)
    assert turned.distance == pytest.approx(10 - math.sqrt(0.5), abs=0.01)
    assert host.cast(Shape(ABOVE, DOWN)).collider_name == "ball"
    assert names(host.overlap(Shape((0, 3.6, 0), collider={"radius": 1.5}))) == ["ball", "shelf"]
    assert host.hash == before


@pytest.mark.parametrize(
    "query, error, words",
    [
        (Ray(ABOVE, (0, 0, 0)), orrery.InvalidRequest, "must not be zero"),
        (Ray((math.nan, 0, 0), DOWN), orrery.InvalidRequest, "origin must be finite"),
        (Ray(ABOVE, DOWN, ignore="nobody"), orrery.NotFound, "nobody"),
        (Shape(ABOVE, DOWN, {"shape": "cone"}), orrery.InvalidRequest, "cone"),
    ],
)
def test_a_bad_query_raises_its_cause(host, query, error, words):
    with pytest.raises(error, match=words):
        host.cast(query)


def test_a_host_without_physics_says_so(start_host):
    host = start_host("../targets.toml", options=["--use", "physics=none"])
    with pytest.raises(orrery.InvalidRequest, match="orrery.physics/1"):
        host.cast(Ray(ABOVE, DOWN))
