"""The built-in opponents. They use the public SDK alone, so any can be copied and changed."""

BUILT_INS = {
    "random": "gwhist_bots.random_bot",
    "greedy": "gwhist_bots.greedy",
    "counter": "gwhist_bots.counter",
    "exact": "gwhist_bots.exact",
    "champion": "gwhist_bots.champion",
    "grandmaster": "gwhist_bots.grandmaster",
}
"""Each name, weakest first, and the module that holds its Bot class."""
