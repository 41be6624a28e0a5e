"""From a file's bytes to sheets of cells, each cell as a spreadsheet would show it."""
