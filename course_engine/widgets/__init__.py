"""What every picture and widget is made of."""
