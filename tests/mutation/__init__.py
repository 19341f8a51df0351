"""Mutation fuzzing of the IR reader and stages, the SPIR-V decoder and the demangler."""
