"""Characters from files, in three stages: cells, layout and meaning."""
