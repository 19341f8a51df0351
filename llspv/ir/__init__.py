"""llspv's own LLVM IR: loaded through llvmlite, read from one printout, rewritten and printed."""
