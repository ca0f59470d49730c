"""Games, and dealers of them."""
