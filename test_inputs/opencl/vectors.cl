// Vector loads, swizzles, conversions, and functions whose results are exact.
kernel void run(global int *out, global const int *in) {
    size_t i = get_global_id(0) / 4;
    int4 whole = vload4(i, in);
    float4 real = convert_float4(whole) * 0.25f, integral;
    float4 fraction = fract(real, &integral);
    real = select(fmax(integral, 1.0f), copysign(fraction * 8.0f, real.wzyx), isless(real, 0.0f));
    uchar4 small = convert_uchar4_sat_rte(real * 9.0f);
    int4 mixed = clamp(rotate(whole, (int4)3), -99, 99) + convert_int4(popcount(small));
    out[get_global_id(0)] = shuffle(mixed, (uint4)get_global_id(0)).x + any(whole < 0);
}
