"""Writes a SPIRVModule out."""
