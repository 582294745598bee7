"""The syllabus as checked chains."""
