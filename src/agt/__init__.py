"""The optional runtime. It imports `aet`; `aet` never imports it."""
