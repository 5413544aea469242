"""Writing files so that nothing is lost, and keeping inside a GM's folder."""
