"""What the other folders share: frames and their files, readings, geometry and the crop."""
