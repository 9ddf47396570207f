"""Killing Estante as it writes, and checking that nothing is lost. It needs Linux and strace."""
