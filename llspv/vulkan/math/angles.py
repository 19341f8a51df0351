"""The inverse circular functions. Each is the angle of a point, whose coordinates are pairs."""

from __future__ import annotations

import math

from .coefficients import ATAN, INVERSE_PI, PI
from .exponents import decompose, power_of_two, scale_far
from .pairs import Pair, choose, exact_product, ordered_sum, pieces, precise, rounded
from .terms import NAN, Term, polynomial, select


def asin(x: Term) -> Term:
    return _odd(x, _angle(Pair(abs(x)), _other_leg(x)), in_half_turns=False)


def asinpi(x: Term) -> Term:
    return _odd(x, _angle(Pair(abs(x)), _other_leg(x)), in_half_turns=True)


def acos(x: Term) -> Term:
    return _angle(_other_leg(x), Pair(abs(x)), x < 0).high


def acospi(x: Term) -> Term:
    return _in_half_turns(_angle(_other_leg(x), Pair(abs(x)), x < 0))


def atan(x: Term) -> Term:
    return _odd(x, _angle_of_slope(x), in_half_turns=False)


def atanpi(x: Term) -> Term:
    return _odd(x, _angle_of_slope(x), in_half_turns=True)


def atan2(y: Term, x: Term) -> Term:
    return _of_any_point(y, x, in_half_turns=False)


def atan2pi(y: Term, x: Term) -> Term:
    return _of_any_point(y, x, in_half_turns=True)


def _angle(y: Pair, x: Pair, mirrors: Term | None = None) -> Pair:
    """Of a point in the first quadrant or, if it `mirrors`, of its image in the second.

    The point is turned back by none, one or two eighths of a turn, which leaves a slope `t` within
    tan(pi / 8), where a polynomial serves.
    """
    f, limit = y.high.format, math.sqrt(2) - 1
    is_flat, is_steep = y.high < x.high * limit, x.high < y.high * limit
    rise = choose(is_flat, y, choose(is_steep, -x, y - x))
    t = rise / choose(is_flat, x, choose(is_steep, y, y + x))
    eighths = select(is_flat, 0, select(is_steep, t.high.like(2), 1))
    if mirrors is not None:
        t, eighths = choose(mirrors, -t, t), select(mirrors, 4 - eighths, eighths)
    square = t.high * t.high
    tail = t.high * square * polynomial(square, ATAN[f.width]) + t.low * (1 - square)
    exact, rest = pieces(PI // 4, [f.fraction - 1, f.fraction + 1])
    total = ordered_sum(eighths * exact, t.high)
    return ordered_sum(total.high, total.low + eighths * rest + tail)


def _other_leg(x: Term) -> Pair:
    """sqrt(1 - x^2)."""
    leg = (-exact_product(x, x) + 1).root()
    return Pair(select(abs(x) <= 1, leg.high, NAN), leg.low)


def _angle_of_slope(x: Term) -> Pair:
    return _angle(Pair(abs(x).at_most(256.0 * x.format.unit)), Pair(x.like(1)))


def _in_half_turns(angle: Pair) -> Term:
    return (angle * precise(angle.high, INVERSE_PI)).high


def _odd(x: Term, angle: Pair, in_half_turns: bool) -> Term:
    if not in_half_turns:
        return select(x.is_tiny, x, angle.high.times_sign(x))
    is_tiny = abs(x) < x.format.epsilon**2
    return select(is_tiny, x * rounded(INVERSE_PI), _in_half_turns(angle).times_sign(x))


def _of_any_point(y: Term, x: Term, in_half_turns: bool) -> Term:
    """The significands give the angle. One that is very small is proportional to the slope."""
    f, far = x.format, 16 * x.format.bias
    (rise, y_exponent), (run, x_exponent) = decompose(y), decompose(x)
    # Zeros and infinities lie far beyond all numbers, and a zero y beyond a zero x.
    y_exponent = select(y.is_zero, -2 * far, select(y.is_infinite, far, y_exponent))
    gap = y_exponent - select(x.is_zero, -far, select(x.is_infinite, far, x_exponent))
    kept = gap.within(f.fraction + 8)
    angle = _angle(Pair(rise * power_of_two(kept, f)), Pair(run), x.has_sign)
    result = _in_half_turns(angle) if in_half_turns else angle.high
    result = scale_far(result, select(x.has_sign, 0, (gap - kept).at_most(0)))
    return select(x.is_nan | y.is_nan, NAN, result.times_sign(y))
