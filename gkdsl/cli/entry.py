"""The process's entry point. Ctrl-C or a lack of memory ends it with a one-line message.

It imports nothing of ours until it can catch those.
"""

import gc
import os
import sys

_OUT_OF_MEMORY = b"gkdsl has run out of memory. Close other programs, or split the work.\n"


def run() -> None:
    # A compile makes millions of small objects and next to no cycles, so collect seldom.
    gc.set_threshold(1_000_000, 50, 100)
    # Typst's threads need the interpreter only briefly, and should not wait long for it.
    sys.setswitchinterval(0.001)
    try:
        from gkdsl.cli.main import main

        status = main(sys.argv[1:])
    except KeyboardInterrupt:
        os.write(2, b"Stopped.\n")
        status = 130
    except MemoryError:
        os.write(2, b"error[system]: " + _OUT_OF_MEMORY)
        status = 1
    # Everything is written and closed, and taking the objects apart would only cost time.
    os._exit(status)
