"""Users' CSV and workbook files, in and out. `docs/files.md` is the user's view of it."""
