"""The fastdeck command."""
