"""Names and idioms that 1.4 or 1.12 had and 1.15 lacks. Each takes effect only where 1.15 would raise."""
