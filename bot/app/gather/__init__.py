"""What CI did on a commit, and what that means."""
