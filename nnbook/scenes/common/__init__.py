"""Code that several chapters' scenes share."""
