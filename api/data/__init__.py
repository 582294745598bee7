"""Data as people have it: files, arrays and data frames, read into tables."""
