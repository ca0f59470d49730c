"""The audit: is a shuffle fair, and if not, where and by how much?"""
