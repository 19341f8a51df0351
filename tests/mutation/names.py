"""Mutations of mangled names."""

import re

_PIECES = """b c h s t i j l m x y f d Dh DF16_ DF16b v z P R K V r U3AS1 U3AS3 U3AS4 U7_Atomic S_
    S0_ S1_ SZZ_ Dv0_ Dv1_ Dv2_ Dv3_ Dv4_ Dv16_ Dv99999_ 0 9 999999999 I E N F 9ocl_event
    11ocl_sampler 14ocl_image2d_ro 14ocl_image3d_wo 11ocl_image1d 8ocl_pipe 12memory_order
    15__spirv_Sampler 13__spirv_Image 33__spirv_Image__void_1_0_0_0_0_0_0"""
_ENDINGS = "_sat _rte _rtz _rtn _explicit _Rint _Ruchar4 _Rfloat2_rtp _half 2 3 16 0 f i ui _"


def mutate(symbol, rng):
    head = re.match(r"_Z(\d{1,3})", symbol)
    end = head.end() + int(head[1]) if head else len(symbol)
    name, parameters = symbol[head.end() if head else 0 : end], symbol[end:]
    if rng.random() < 0.3:
        name = name[: rng.choice([None, None, -1, -2])] + rng.choice(["", *_ENDINGS.split()])
    else:
        at = rng.randint(0, len(parameters))
        new = "".join(rng.choices(_PIECES.split(), k=rng.randrange(3)))
        parameters = parameters[:at] + new + parameters[at + rng.randrange(4) :]
    return f"_Z{len(name) + rng.choice([0] * 20 + [-1, 1])}{name}{parameters}"
