"""Apart from `entry` because mypyc cannot compile a subclass of `str`."""


class PaddedString(str):
    """A decoded string whose last word has more than zeros after the terminator."""

    words: tuple[int, ...]
