import numpy as np

from tests.support import run

from .common import levels, module, operands, triples

ENQUEUES = """
kernel void k(global int *a, int n) {
    queue_t q = get_default_queue();
    size_t sizes[2] = {4, n};
    clk_event_t done, before[2] = {create_user_event(), CLK_NULL_EVENT};
    void (^fill)(void) = ^{ a[0] = n; };
    enqueue_kernel(q, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(7, 8, 2), fill);
    enqueue_kernel(q, 0, ndrange_2D(sizes, sizes), 1, before, &done,
                   ^(local void *x, local void *y) { *(local int *)x = a[1]; }, 12, n);
    enqueue_kernel(q, 0, ndrange_1D(5), ^{});
    a[2] = get_kernel_work_group_size(fill) + get_kernel_preferred_work_group_size_multiple(fill)
        + get_kernel_sub_group_count_for_ndrange(ndrange_1D(6, 3), fill);
    set_user_event_status(before[0], CL_COMPLETE);
    retain_event(done);
    a[3] = enqueue_marker(q, 1, before, &done) + is_valid_event(before[1]);
    capture_event_profiling_info(done, CLK_PROFILING_COMMAND_EXEC_TIME, a);
    release_event(done);
}"""


@triples
@levels
def test_enqueues(level, triple):
    spirv = module(ENQUEUES, level, triple)
    ranges = [row[1:] for row in operands(spirv, "OpBuildNDRange")]
    assert [ranges[0], *ranges[2:]] == [["8", "2", "7"], ["5", "0", "0"], ["6", "3", "0"]]
    first, second, third = operands(spirv, "OpEnqueueKernel")
    pointer = 8 if triple.endswith("64") else 4
    assert (first[2], first[4], first[7]) == ("1", "0", "%__k_block_invoke_kernel")
    assert first[9:] == [str(8 + 2 * pointer + 4), str(pointer)]
    assert (second[4], len(second)) == ("1", 13)
    assert third[9] == str(8 + pointer)
    assert operands(spirv, "OpGetKernelWorkGroupSize")[0][3:] == first[9:]


@levels
def test_blocks_run_without_function_pointers(level):
    source = """
    int (^const twice)(int) = ^(int x) { return 2 * x; };
    kernel void k(global int *a, int n) {
        int (^shifted)(int) = ^(int x) { return twice(x) + n; };
        a[0] = shifted(a[0]);
    }"""
    a = np.int32([20])
    run(module(source, level), "k", [a, np.int32(2)], 1)
    assert a[0] == 42


@triples
@levels
def test_pipes(level, triple):
    source = """
    typedef struct { int a; short b[4]; } Packet;
    kernel void k(read_only pipe Packet in, write_only pipe long out, global long *a) {
        Packet packet;
        a[0] = read_pipe(in, &packet) + get_pipe_num_packets(in) + get_pipe_max_packets(out);
        write_pipe(out, a);
        reserve_id_t id = a[1] ? work_group_reserve_write_pipe(out, 2) : CLK_NULL_RESERVE_ID;
        if (is_valid_reserve_id(id)) {
            write_pipe(out, id, 1, a);
            work_group_commit_write_pipe(out, id);
        }
        id = reserve_read_pipe(in, 3);
        read_pipe(in, id, 2, &packet);
        commit_read_pipe(in, id);
        sub_group_commit_read_pipe(in, sub_group_reserve_read_pipe(in, 1));
    }"""
    spirv = module(source, level, triple)
    for name in "ReadPipe", "GetNumPipePackets", "ReservedReadPipe", "CommitReadPipe":
        assert operands(spirv, f"Op{name}")[0][-2:] == ["12", "4"]
    for name in "WritePipe", "GetMaxPipePackets", "ReservedWritePipe", "GroupCommitWritePipe":
        assert operands(spirv, f"Op{name}")[0][-2:] == ["8", "8"]
    assert operands(spirv, "OpGroupReserveWritePipePackets")[0][1] == "2"
    assert operands(spirv, "OpGroupReserveReadPipePackets")[0][1] == "3"
