"""What the SDK and the server share. None of it is public."""
