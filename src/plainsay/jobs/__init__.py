"""Taking a text command from its input to its output."""
