"""Files that storyreel reads and writes for itself: profiles, plans, models, ontologies and the cache."""
