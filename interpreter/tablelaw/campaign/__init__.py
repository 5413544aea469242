"""A GM's own folder: the files that `init` and `new` write."""
