"""Looking after a project's takes as a whole: listing, importing, renaming, exporting."""
