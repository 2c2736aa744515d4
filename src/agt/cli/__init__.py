"""The `agt` command, on `aet`'s framework. Its `Session` is one run of a command, and is called `Terminal` here."""
