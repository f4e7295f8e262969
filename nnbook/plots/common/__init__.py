"""Code that several chapters' plots share."""
