"""What users may have stored with each release, and the tests that it still opens."""
