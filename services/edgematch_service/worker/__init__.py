"""Celery workers, and the sweeper that keeps them supplied with messages."""
