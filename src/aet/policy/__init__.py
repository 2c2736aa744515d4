"""Pure rules: may this path change, may this command run. The audit and the guard both ask here."""
