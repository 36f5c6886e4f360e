"""Each module builds one shot, and leaves it at the frame that is compared."""
