// Each work-group adds up its part of `in`, and the first work-item adds that to out[0].
__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void run(global int *out, global const int *in) {
    local int partial[8];
    size_t lane = get_local_id(0);
    partial[lane] = in[get_global_id(0)];
    for (size_t step = 4; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < step) partial[lane] += partial[lane + step];
    }
    if (lane == 0) atomic_add(out, partial[0]);
}
