"""The front ends for a browser: the studio and the preview, and the server that they share."""
