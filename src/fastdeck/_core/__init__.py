"""The compiled core. Python checks and allocates; these modules fill."""
