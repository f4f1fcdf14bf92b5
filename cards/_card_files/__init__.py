"""What the files of both solitaire games share."""
