"""From detections to a reading: masks, poses, fitted shapes, contact, place and doubts."""
