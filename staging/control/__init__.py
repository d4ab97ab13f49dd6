"""What the bundled control gestures are trained and measured on."""
