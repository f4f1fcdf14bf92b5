"""Runs a plan's jobs through nbval, in a kernel that is confined and watched."""
