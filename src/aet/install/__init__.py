"""Plans and checks what init, update and uninstall put into a repository."""
