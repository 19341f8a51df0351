"""Graphs of about `n` blocks that a plain layout would nest `n` deep, or take `n * n` steps for."""


def early_exits(n):
    return [[i + 1, n] for i in range(n - 1)] + [[n], []]


def early_returns(n):
    return [to for i in range(0, n, 2) for to in ([i + 2, i + 1], [])] + [[]]


def else_ifs(n):
    return [to for i in range(0, n, 2) for to in ([i + 2, i + 1], [n])] + [[]]


def diamonds(n):
    return [to for i in range(0, n, 3) for to in ([i + 1, i + 2], [i + 3], [i + 3])] + [[]]


def nested_ifs(n):
    """Also a ladder of labels that undo what was done so far."""
    return [[i + 1, n - i] for i in range(n // 2)] + [[i + 1] for i in range(n // 2, n)] + [[]]


def skips(n):
    return [[i + 1, i + 2] for i in range(n - 1)] + [[n], []]


def breaks(n):
    return [[i + 1, n] for i in range(n - 1)] + [[0, n], []]


def breaks_apart(n):
    half = n // 2
    return [[(i + 1) % half, half + i] for i in range(half)] + [[n]] * half + [[]]


def continues(n):
    return [[i + 1, 0] for i in range(n)] + [[]]


def continues_after_work(n):
    return [to for i in range(0, n, 2) for to in ([i + 2, i + 1], [n])] + [[n + 1, 0], []]


def loops_in_a_row(n):
    return [[i + 1, i] for i in range(n)] + [[]]


def loops_that_return(n):
    return [to for i in range(0, n, 2) for to in ([i + 1, n], [i + 2, i])] + [[]]


def nested_loops(n):
    half = n // 2
    return [[i + 1] for i in range(half)] + [[i + 1, n - 1 - i] for i in range(half, n)] + [[]]


def nested_loops_with_exits(n):
    return [[*to, n] if len(to) == 1 else to for to in nested_loops(n)]


def back_and_forth(n):
    return [[1]] + [[i + 1, i - 1] for i in range(1, n)] + [[]]


def back_and_forth_from_both_ends(n):
    return [[1, n - 1], [2]] + [[i + 1, i - 1] for i in range(2, n)] + [[]]


def cases(n):
    return [list(range(1, n))] + [[n]] * (n - 1) + [[]]


def falling_cases(n):
    return [list(range(1, n))] + [[i + 1] for i in range(1, n)] + [[]]


def state_machine(n):
    return [list(range(1, n))] + [[(i * 7 + 3) % (n - 1) + 1, i + 1] for i in range(1, n)] + [[]]


SHAPES = [
    early_exits, early_returns, else_ifs, diamonds, nested_ifs, skips, breaks, breaks_apart,
    continues, continues_after_work, loops_in_a_row, loops_that_return, nested_loops,
    nested_loops_with_exits, back_and_forth, back_and_forth_from_both_ends, cases, falling_cases,
    state_machine,
]  # fmt: skip
