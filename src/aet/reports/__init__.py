"""An audit in the forms that reviewers and CI systems read. Each function returns text, and prints nothing."""
