"""Line up recordings in time, even when they have nothing in common on the surface."""
