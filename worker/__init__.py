"""The Celery side: claim a job, keep its lease, hand it to the app that owns it."""
