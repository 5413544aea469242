"""The program as WebAssembly, and running that."""
