"""What every layer needs: argument checks, seeds, threads, memory limits and extras."""
