// What each clang writes its own way: pointers to images (typed up to 15, untyped in 16, target
// types from 17), constant expressions (dropped one by one up to 21), a kernel that is called (a
// stub from 21) and debug info. Each N.ll and N.bc here comes from
//   clang-N -cl-std=CL2.0 --target=spir64 -O2 -g -fdebug-compilation-dir=. -emit-llvm -S (or -c)
#define MIX(x) (((uint)(x) >> 2) + (ulong)((size_t)(x) * 3))

kernel void pixel(read_only image2d_t in, sampler_t s, global float4 *out) {
  *out = read_imagef(in, s, (int2)(1, 0));
}

__attribute__((noinline)) kernel void callee(global long *out) { out[2] = 7; }

kernel void caller(global long *out) {
  local int a[4];
  volatile size_t late = (size_t)a;
  out[0] = MIX((size_t)a) - MIX(late) + 5;
  out[1] = ((size_t)a % 3 == 1) == (late % 3 == 1);
  callee(out);
}
