"""What `import estante` offers: one module for each job, joining the packages below it."""
