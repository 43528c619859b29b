"""What reviews teach: examples, labels, calibration and the error bound."""
