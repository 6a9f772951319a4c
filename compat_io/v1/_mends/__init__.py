"""*Mends*: our replacements for names that the installed release still has, but that no longer behave as on 1.15."""
