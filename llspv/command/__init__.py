"""The parts of the `llspv` command, which `llspv.cli` imports as it needs them."""
