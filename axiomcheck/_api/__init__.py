"""The functions that `import axiomcheck` offers."""
