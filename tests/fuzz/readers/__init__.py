"""What is fuzzed.

A reader is a class that is given a folder and an `ExitStack`. It has valid `seeds`, `mutate(rng,
seed)` makes an input of one, and `read(input)` uses that as a user would. `read` raises one of the
reader's `refusals` for bad input.
"""

# By name, so that only the child process imports them.
READERS = {
    "maps": "maps:Maps",
    "stages": "maps:Stages",
    "replays": "replays:Replays",
    "networks": "networks:Networks",
    "snapshots": "snapshots:Snapshots",
    "streams": "streams:Streams",
    "http": "http:Requests",
    "orders": "orders:Orders",
}
