"""What the drills of 02_card_trick are made from."""
