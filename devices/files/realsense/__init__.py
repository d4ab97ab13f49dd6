"""RealSense recordings, which are ROS bags. They are read without the SDK.

The `rosbags` library would not do in place of these two readers. It cannot open a .db3 whose path
has a # or a %, walks the whole index for each seek, and unpacks a chunk of any claimed size.
"""
