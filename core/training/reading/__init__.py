"""From labelled files to takes."""
