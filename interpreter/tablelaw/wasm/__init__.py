"""The rules compiled to WebAssembly, which plays the same fights as the interpreter, faster."""
