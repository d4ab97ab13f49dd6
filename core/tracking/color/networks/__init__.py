"""MediaPipe's pretrained networks, with their cropping and decoding."""
