"""compat_io against its peers. Run with `make bench`; docs/performance.md has the method and the figures."""
