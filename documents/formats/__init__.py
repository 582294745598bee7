"""One writer for each format that a document can take."""
