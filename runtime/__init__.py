"""What every layer needs: compiling, threads, errors and safe file writes."""
