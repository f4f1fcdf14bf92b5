"""The card trick and its proof."""
