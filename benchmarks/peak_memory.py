"""Runs a command, then prints its peak memory in MB."""

import os
import sys

_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)
sys.exit(1 if status else 0)
