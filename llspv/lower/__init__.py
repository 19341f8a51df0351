"""IR-to-IR stages that remove what the target lacks. `llspv.pipeline` gives their order.

A stage may build anything that a later one removes: the expansion of a funnel shift need not care
whether its integers have 24 bits or 256.
"""
