import numpy as np
import pytest

import llspv
from tests.support import Image, Sampler, run

from .common import levels, module, operands, triples

PIXELS = np.arange(48, dtype=np.float32).reshape(3, 4, 4)


@levels
def test_reads_through_each_kind_of_sampler(level):
    source = """
    constant sampler_t wrap = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
    float4 at(read_only image2d_t m, sampler_t s, float2 p) { return read_imagef(m, s, p); }
    kernel void k(read_only image2d_t m, sampler_t given, global float4 *out) {
        const sampler_t blend = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
        const sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
        out[0] = read_imagef(m, (int2)(1, 2));
        out[1] = read_imagef(m, given, (int2)(9, 1));
        out[2] = at(m, wrap, (float2)(1.3f, 0.1f));
        out[3] = at(m, blend, (float2)(1.0f, 0.5f));
        out[4] = read_imagef(m, border, (int2)(-1, 0));
    }"""
    out = np.ones((5, 4), np.float32)
    run(module(source, level, "-cl-std=CL1.2"), "k", [Image(PIXELS), Sampler(), out], 1)
    expected = [PIXELS[2, 1], PIXELS[1, 3], PIXELS[0, 1], PIXELS[0, :2].mean(0), [0] * 4]
    np.testing.assert_allclose(out, expected, rtol=1e-2)


@levels
@pytest.mark.parametrize(
    ("kind", "at", "shape", "dtype", "suffix"),
    [
        ("image2d_t", "(int2)(x, y)", (2, 5), np.float32, "f"),
        ("image2d_array_t", "(int4)(x, y, z, 0)", (3, 2, 5), np.int32, "i"),
        ("image3d_t", "(int4)(x, y, z, 0)", (3, 2, 5), np.float32, "f"),
    ],
)
def test_each_shape_is_read_and_written(kind, at, shape, dtype, suffix, level):
    source = f"""kernel void k(read_only {kind} from, write_only {kind} to) {{
        int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
        write_image{suffix}(to, {at}, read_image{suffix}(from, {at}) + get_image_width(to)); }}"""
    pixels = (np.arange(np.prod(shape) * 4) - 9 * (suffix != "ui")).astype(dtype).reshape(*shape, 4)
    images = [Image(p, layered="array" in kind) for p in (pixels, np.zeros_like(pixels))]
    run(module(source, level), "k", images, shape[::-1])
    assert (images[1].pixels == pixels + 5).all()


@pytest.mark.parametrize("other", ["given", "CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST"])
def test_an_optimiser_may_choose_between_samplers(other):
    source = f"""kernel void k(image2d_t m, sampler_t given, global float4 *out, int n) {{
        sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, other = {other};
        if (n) *out = read_imagef(m, border, (int2)(9, 1));
        else *out = read_imagef(m, other, (int2)(9, 1)); }}"""
    spirv = module(source)
    for n, expected in enumerate([PIXELS[1, 3], [0] * 4]):
        out = np.ones(4, np.float32)
        run(spirv, "k", [Image(PIXELS), Sampler(), out, np.int32(n)], 1)
        assert list(out) == list(expected)


def test_queries():
    source = """kernel void k(image3d_t a, image2d_array_t b, read_write image2d_t c, global int *o) {
        vstore4(get_image_dim(a), 0, o);
        vstore2(get_image_dim(b), 2, o);
        o[6] = get_image_array_size(b); o[7] = get_image_depth(a); o[8] = get_image_height(c);
        o[9] = get_image_channel_order(c) == CLK_RGBA;
        o[10] = get_image_channel_data_type(c) == CLK_FLOAT;
    }"""
    volume, out = np.zeros((2, 3, 5, 4), np.float32), np.zeros(11, np.int32)
    run(module(source), "k", [Image(volume), Image(volume, layered=True), Image(PIXELS), out], 1)
    assert list(out) == [5, 3, 2, 0, 5, 3, 2, 2, 3, 1, 1]


@triples
@levels
def test_depth_levels_and_samples(level, triple):
    source = """
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void k(image2d_depth_t d, write_only image2d_array_depth_t e, image3d_t v, image1d_t l,
                  write_only image2d_t w, image1d_buffer_t b, sampler_t s, global float4 *o) {
        int2 at = o[0].x;
        write_imagef(e, at.xyxy, read_imagef(d, at) + read_imagef(d, s, o[1].xy, 1.5f));
        o[1] = read_imagef(v, s, o[1], o[2], o[3]) + read_imagef(l, s, o[1].x, o[2].x, o[3].x);
        write_imagef(w, at, 0, read_imagef(b, get_image_width(b) - get_image_num_mip_levels(v)));
        write_imageh(w, at, read_imageh(l, s, at.x));
    }"""
    spirv = module(source, level, triple)
    assert [row[3] for row in operands(spirv, "OpImageSampleExplicitLod")] == [
        "Lod", "Grad", "Grad", "Lod",
    ]  # fmt: skip
    assert [row[3:4] for row in operands(spirv, "OpImageWrite")] == [[]] * 3
    assert {"ImageMipmap", "ImageBasic"} <= {row[0] for row in operands(spirv, "OpCapability")}


def test_a_write_to_a_later_level_is_refused():
    source = "kernel void k(write_only image1d_t m, int l) { write_imagef(m, 0, l, (float4)1); }"
    with pytest.raises(llspv.UnsupportedError, match="mip level"):
        module(source)


def test_multisampled_images():
    source = """kernel void k(image2d_msaa_t m, image2d_array_msaa_depth_t d, global float4 *o) {
        *o = read_imagef(m, get_image_dim(m) - 1, get_image_num_samples(m) - 1)
            + read_imagef(d, (int4)get_image_array_size(d), 0); }"""
    assert [row[3] for row in operands(module(source), "OpImageRead")] == ["Sample"] * 2


def test_texels_state_their_sign_only_where_the_version_allows():
    source = "kernel void k(image1d_t m, global uint4 *o) { *o = read_imageui(m, 0); }"
    assert operands(module(source), "OpImageRead")[0][3:] == ["ZeroExtend"]
    assert operands(module(source, max_version="1.2"), "OpImageRead")[0][3:] == []
